import { PacketContext } from '../../dissectors/core/context';
import type { SettingValues } from '../../dissectors/core/setting';
import type { Guess, Trace, TraceFormat, TraceLearner } from '../../dissectors/core/trace';
import type { CaptureRecord } from '../capture/record';

/** What the formats' learners make of a capture. It outlives a pass. */
export class Lessons {
  readonly known = new PacketContext();
  guesses: readonly Guess[] = [];
  failures: readonly string[] = [];
  private readonly learners = new Map<TraceFormat, TraceLearner | undefined>();
  private lastFormat: TraceFormat | undefined;
  private lastLearner: TraceLearner | undefined;
  private lastFrame = 0;

  constructor(private readonly settings: SettingValues) {}

  /** A frame that is read again teaches nothing new. */
  observe(traces: readonly Trace[], count: number, frame: number, record: CaptureRecord): void {
    if (frame <= this.lastFrame) return;
    this.lastFrame = frame;
    for (let index = 0; index < count; index++) {
      const trace = traces[index];
      if (trace.format !== this.lastFormat) this.turnTo(trace.format);
      this.lastLearner?.observe(trace, record.seconds, record.nanoseconds);
    }
  }

  /** True if traces would now read otherwise. */
  conclude(): boolean {
    const conclusions = [...this.learners.values()].flatMap((learner) => learner?.conclude(this.known) ?? []);
    this.guesses = conclusions.flatMap(({ guesses }) => guesses);
    this.failures = conclusions.flatMap(({ failure }) => failure ?? []);
    return conclusions.some(({ changed }) => changed);
  }

  private turnTo(format: TraceFormat): void {
    if (!this.learners.has(format)) this.learners.set(format, format.createLearner?.(this.settings));
    this.lastFormat = format;
    this.lastLearner = this.learners.get(format);
  }
}
