import { Lane } from './lane';
import type { CaptureFile } from './file';
import type { Pace } from './pace';
import {
  CaptureRecord,
  type CaptureInterface,
  type Notice,
  type RecordReader,
  type RereadRecord,
  type CaptureSection,
} from './record';

/** More than this many are summed up in one, so that a folder of broken files cannot flood the user. */
const MAX_NOTICES = 20;

/**
 * Reads several files as one, by time. Each file's own order is kept. A record's offset also tells its file:
 * the 53 bits of a double are shared out between the two.
 */
export class MergedReader implements RecordReader {
  readonly record = new CaptureRecord();
  readonly lanes: readonly Lane[];
  private readonly stride: number;
  /** Lanes at a record, the earliest last. Of rotated files that is the same lane time after time. */
  private readonly ready: Lane[] = [];
  /** Lanes that must move on before the earliest record is known. */
  private readonly due: Lane[];
  /** Lanes at the present end of a growing file. The others do not wait for them. */
  private readonly waiting: Lane[] = [];
  private current: Lane | undefined;
  private delivered = 0;

  /** `offsetOf` repeats an earlier reading, whose order may have depended on when the records arrived. */
  constructor(
    files: readonly CaptureFile[],
    private readonly pace: Pace,
    private readonly offsetOf?: (frame: number) => number,
  ) {
    this.lanes = files.map((file) => new Lane(file));
    this.due = this.lanes.toReversed();
    this.stride = 2 ** (53 - Math.ceil(Math.log2(files.length)));
  }

  get format(): string {
    return [...new Set(this.readers.map((reader) => reader.format))].join(', ') || 'unknown';
  }

  get interfaces(): CaptureInterface[] {
    return this.readers.flatMap((reader) => reader.interfaces);
  }

  get sections(): CaptureSection[] {
    return this.readers.flatMap((reader) => reader.sections);
  }

  get notices(): Notice[] {
    const all = this.lanes.flatMap(({ notices, file, refusal }) =>
      refusal || this.lanes.length === 1
        ? notices
        : notices.map((notice) => ({ ...notice, message: `${file.label.name}: ${notice.message}` })),
    );
    const rest = all.splice(MAX_NOTICES);
    if (rest.length === 0) return all;
    const severity = rest.some((notice) => notice.severity === 'damage') ? 'damage' : 'note';
    return [...all, { severity, message: `Further notices about the files: ${rest.length}.` }];
  }

  get position(): number {
    return this.readers.reduce((sum, reader) => sum + reader.position, 0);
  }

  get hasEnded(): boolean {
    return this.offsetOf ? !this.pace.isPaused : this.lanes.every((lane) => lane.hasEnded);
  }

  next(): boolean {
    const lane = this.offsetOf ? this.repeatedLane(this.offsetOf(this.delivered + 1)) : this.earliestLane();
    if (!lane) return false;
    this.record.copyFrom(lane.reader!.record).offset += lane.file.label.index * this.stride;
    this.delivered++;
    return true;
  }

  readAt(offset: number): RereadRecord | undefined {
    return this.laneAt(offset).reader?.readAt(offset % this.stride);
  }

  private get readers(): RecordReader[] {
    return this.lanes.flatMap((lane) => lane.reader ?? []);
  }

  private laneAt(offset: number): Lane {
    return this.lanes[Math.floor(offset / this.stride)];
  }

  private repeatedLane(offset: number): Lane | undefined {
    const lane = this.laneAt(offset);
    return lane.advance() ? lane : undefined;
  }

  private earliestLane(): Lane | undefined {
    const { current, ready, due, waiting } = this;
    this.current = undefined;
    if (current && !this.moveOn(current)) due.push(current);
    if (ready.length === 0 && due.length === 0) while (waiting.length > 0) due.push(waiting.pop()!);
    for (; due.length > 0; due.pop()) {
      const lane = due[due.length - 1];
      if (this.pace.isPaused || !this.moveOn(lane)) return undefined;
      // Its turn may be hundreds of files away, and a decompressor holds megabytes.
      if (this.delivered === 0 && this.lanes.length > 1) lane.file.content.rest?.();
    }
    return (this.current = ready.pop());
  }

  /** False if the step's time ran out first. */
  private moveOn(lane: Lane): boolean {
    const { ready } = this;
    if (lane.advance()) {
      let at = ready.push(lane) - 1;
      for (; at > 0 && ready[at - 1].precedes(lane); at--) ready[at] = ready[at - 1];
      ready[at] = lane;
    } else if (!lane.hasEnded) {
      if (this.pace.isPaused) return false;
      this.waiting.push(lane);
    }
    return true;
  }
}
