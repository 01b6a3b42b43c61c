import type { Guess, Trace, TraceLearner } from '../../core';
import type { PacketContext } from '../../core/context';
import type { KeyedValue } from '../keyed-setting';
import { DepthEvidence } from './depth-evidence';
import { TimestampEvidence } from './timestamp-evidence';
import {
  FIRST_ASSUMPTION,
  learnedUnits,
  queueUnitSetting,
  timestampSetting,
  type DepthUnit,
  type TimestampFormat,
  type Units,
} from './units';

/** Bounds the memory and the guesses. Further namespaces read as `FIRST_ASSUMPTION`. */
const MAX_NAMESPACES = 64;

const FRACTION_NAMES = { posix: 'microseconds (POSIX)', ptp: 'nanoseconds (PTP)', ntp: '2^-32 s (NTP)' };

interface Evidence {
  readonly times: TimestampEvidence;
  readonly depths: DepthEvidence;
}

/** Decides, for each namespace, the units that the settings leave on `auto`. */
export class UnitLearner implements TraceLearner {
  private readonly namespaces = new Map<number, Evidence>();
  private isFull = false;

  constructor(
    private readonly timestamp: KeyedValue<TimestampFormat | 'auto'>,
    private readonly depth: KeyedValue<DepthUnit | 'auto'>,
  ) {}

  observe(trace: Trace, captureSeconds: number, captureNs: number): void {
    let evidence = this.namespaces.get(trace.scope);
    if (evidence === undefined) {
      if (trace.count === 0 || (this.isFull = this.namespaces.size === MAX_NAMESPACES)) return;
      evidence = { times: new TimestampEvidence(), depths: new DepthEvidence() };
      this.namespaces.set(trace.scope, evidence);
    }
    evidence.times.observe(trace, captureSeconds, captureNs);
    evidence.depths.observe(trace);
  }

  conclude(known: PacketContext): { changed: boolean; guesses: Guess[] } {
    const before = known.get(learnedUnits);
    const after = new Map<number, Units>();
    const guesses: Guess[] = [];
    let changed = false;
    for (const [namespace, evidence] of this.namespaces) {
      const was = before.get(namespace) ?? FIRST_ASSUMPTION;
      const units = this.unitsOf(namespace, evidence, guesses);
      changed ||= units.timestamp !== was.timestamp || units.depth !== was.depth;
      after.set(namespace, units);
    }
    if (this.isFull) {
      const message = `Units are guessed for ${MAX_NAMESPACES} IOAM namespaces; the rest are read as nanoseconds and bytes unless set.`;
      guesses.push({ setting: timestampSetting, message });
    }
    known.set(learnedUnits, after);
    return { changed, guesses };
  }

  /** What is set, or never seen, stays at the first assumption, so that it causes no second reading. */
  private unitsOf(namespace: number, { times, depths }: Evidence, guesses: Guess[]): Units {
    const units = { ...FIRST_ASSUMPTION };
    const chosen = this.timestamp.of(namespace);
    if (chosen === 'auto' && times.fractions > 0) {
      const { value, reason } = times.verdict();
      units.timestamp = value;
      guesses.push({
        setting: timestampSetting,
        message: `Timestamp fractions in IOAM namespace ${namespace} are taken as ${FRACTION_NAMES[value]}, because ${reason}.`,
      });
    }
    if (this.depth.of(namespace) === 'auto' && depths.queued > 0) {
      const { value, reason } = depths.verdict(chosen === 'posix' || units.timestamp === 'posix');
      units.depth = value;
      guesses.push({
        setting: queueUnitSetting,
        message: `Queue depths in IOAM namespace ${namespace} are taken as ${value}, because ${reason}.`,
      });
    }
    return units;
  }
}
