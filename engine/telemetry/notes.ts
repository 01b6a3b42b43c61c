/** What a reader should know about a capture's hop figures. */
import { Missing } from '../../dissectors/core/trace';
import { formatCount, formatDuration, plural } from '../../display/units';
import type { Labels } from './labels';
import type { Lessons } from './lessons';
import type { PortFigures } from './port-summaries';
import type { Samples } from './samples';
import { MAX_HOP_RECORDS, type HopStore } from './store';
import { MAX_PATHS, MAX_PORTS } from './topology';
import type { HopNote } from './types';

export const MISSING_PARTS = [
  [Missing.start, 'The first hops left no record'],
  [Missing.between, 'Some nodes on the way left no record'],
  [Missing.end, 'The last hops left no record'],
] as const;

export const RAW_TIMES = 'Times are raw counts, as neither the packets nor a setting give their unit.';
export const RAW_QUEUES =
  'Queue depths are raw counts, as neither the packets nor a setting give their unit.';

const note = (message: string): HopNote => ({ message, isWarning: false });
const warning = (message: string): HopNote => ({ message, isWarning: true });

function limitNotes({ topology, fullAtFrame }: HopStore): HopNote[] {
  return [
    topology.hasTooManyPorts &&
      `The capture passes the limit of ${formatCount(MAX_PORTS)} ports. Further ones are left out.`,
    topology.hasTooManyPaths &&
      `The capture passes the limit of ${formatCount(MAX_PATHS)} paths. Further ones are left out.`,
    fullAtFrame > 0 &&
      `The capture passes the limit of ${formatCount(MAX_HOP_RECORDS)} hop records. Telemetry from frame ${fullAtFrame} on is left out.`,
  ].flatMap((message) => (message ? [warning(message)] : []));
}

function missingNotes({ store: { traces }, counted }: Samples): HopNote[] {
  const byBits = new Float64Array(8);
  for (let trace = 1; trace < counted.length; trace++) byBits[traces.missing(trace)] += counted[trace];
  return MISSING_PARTS.flatMap(([bit, words]) => {
    const count = byBits.reduce((sum, each, bits) => sum + (bits & bit ? each : 0), 0);
    return count === 0 ? [] : [note(`${words} in ${plural(count, 'trace')}.`)];
  });
}

function clockNotes(ports: readonly PortFigures[], labels: Labels): HopNote[] {
  const offsets = ports.filter(({ summary }) => summary.clock_offset_ns !== null);
  if (offsets.length === 0) return [];
  const worst = offsets.reduce((a, b) => (b.summary.clock_offset_ns! < a.summary.clock_offset_ns! ? b : a));
  const others = offsets.length > 1 ? ` and ${plural(offsets.length - 1, 'other port')}` : '';
  return [
    warning(
      `Clocks differ: a delay between nodes is negative at ${labels.full(worst.port)}${others}, by up to ` +
        `${formatDuration(-worst.summary.clock_offset_ns!)}. Link and hop-to-hop delays include such offsets; time within a node does not.`,
    ),
  ];
}

function namelessNotes(ports: readonly PortFigures[]): HopNote[] {
  const pathIds = new Set(ports.flatMap(({ port }) => (port.isNameless ? [port.pathId] : [])));
  if (pathIds.has(NaN))
    return [
      note(
        'The records name neither switch nor path, so all ports at one position on the way to a host count as one.',
      ),
    ];
  return pathIds.size > 1
    ? [
        note(
          'The format names no switch, so a port that several paths share is listed once for each of them.',
        ),
      ]
    : [];
}

/** Leads to the format's setting for the unit, if it has one. */
function unitNote(figures: PortFigures | undefined, message: string, settingEnding: string): HopNote[] {
  const setting = figures?.port.format.settings.find(({ name }) => name.endsWith(settingEnding));
  return figures ? [{ ...note(message), setting: setting?.name }] : [];
}

export function notesOf(
  samples: Samples,
  ports: readonly PortFigures[],
  { guesses, failures }: Lessons,
  labels: Labels,
): HopNote[] {
  const { store } = samples;
  const some = (test: (summary: PortFigures['summary']) => boolean, message: string): HopNote[] =>
    ports.some(({ summary }) => test(summary)) ? [note(message)] : [];
  return [
    ...limitNotes(store),
    ...failures.map((failure) => warning(`A plugin failed: ${failure}`)),
    ...[...store.problems].map(([problem, count]) =>
      warning(`${problem.replace(/\.$/, '')} (${plural(count, 'trace')}).`),
    ),
    ...clockNotes(ports, labels),
    ...guesses.map(({ message, isWarning = false, setting, suggestions }) => ({
      message,
      isWarning,
      setting: setting.name,
      suggestions,
    })),
    ...unitNote(
      ports.find(({ summary }) => summary.delay_max_raw !== null),
      RAW_TIMES,
      'time_unit',
    ),
    ...unitNote(
      ports.find(({ summary }) => summary.queue_unit === 'raw'),
      RAW_QUEUES,
      'queue_unit',
    ),
    ...some((port) => port.delay_kind === 'queue', 'Delays are estimated from queue depth and link speed.'),
    ...namelessNotes(ports),
    ...missingNotes(samples),
    ...(store.repeats > 0
      ? [
          note(
            `Packets that were seen more than once, at several points or in an echo or report, count once (${plural(store.repeats, 'repeat')} in the whole capture).`,
          ),
        ]
      : []),
    ...[...store.signals].map(([signal, { packets, worstBucket, worstLocator, worstFrame }]) =>
      note(
        `${describeSignal(signal, worstBucket, worstLocator)} in frame ${worstFrame} is the worst of ${plural(packets, 'tag')}.`,
      ),
    ),
  ];
}

export const describeSignal = (signal: string, bucket: number, locator: number): string =>
  `${signal}: bucket ${bucket}${Number.isNaN(locator) ? '' : ` from locator ${locator}`}`;
