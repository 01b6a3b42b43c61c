import { formatDuration } from '../../display/units';
import type { Figures } from '../figures/figures';
import { finiteOrNull } from '../figures/numbers';
import { requireFrame } from '../packets/reread';
import { Delay, DELAY_KINDS } from './delays';
import { FrameHops } from './frame-hops';
import { describeSignal, MISSING_PARTS, RAW_QUEUES, RAW_TIMES } from './notes';
import type { Journey, JourneyHop } from './types';

const KIND_NOTES = {
  live: '',
  clone: 'This is a switch’s copy of a packet. It is no traffic of its own.',
  probe: 'This packet was sent only to be measured.',
  echo: 'These hops are those of the data that this packet acknowledges.',
  report: 'These hops are those of the packet that this one reports on.',
};

function journeyHop(at: FrameHops): JourneyHop {
  const { hop, port, hopRow, hopFigures } = at;
  const { hops } = at.store;
  const kind = hops.delayKind(hopRow);
  const isComparable = port !== undefined && kind === port.delayKind;
  return {
    port: port?.id ?? 0,
    nodeName: port ? hopFigures.labels.node(port) : `Hop ${at.position}`,
    portName: port ? hopFigures.labels.port(port) : '',
    ingressPort: finiteOrNull(hop.ingressPort),
    linkNs: finiteOrNull(at.linkNs),
    delayNs: kind > Delay.raw ? hops.delay.get(hopRow) : null,
    delayKind: DELAY_KINDS[kind],
    typicalDelayNs: (isComparable ? hopFigures.port(port.id)?.summary.delay_p50_ns : null) ?? null,
    queueDepth: finiteOrNull(hops.queue.get(hopRow)),
    queueUnit: at.trace.queueUnit,
    utilisation: finiteOrNull(hops.utilisation.get(hopRow)),
    loadLevel: finiteOrNull(hops.load.get(hopRow)),
    dropped: hops.dropped(hopRow),
    ...at.recordBytes,
  };
}

function notesOf(at: FrameHops, hops: readonly JourneyHop[]): string[] {
  const { trace } = at;
  const { traces } = at.store;
  const stepNs = Math.max(1, ...at.mapHops(() => at.hop.timeStepNs));
  const offsets = hops.flatMap(({ nodeName, linkNs, delayNs }) => {
    const least = Math.min(linkNs ?? 0, delayNs ?? 0);
    return least > -stepNs
      ? []
      : [`The clocks of ${nodeName} and its neighbour differ by at least ${formatDuration(-least)}.`];
  });
  const original = traces.original.get(at.traceRow);
  return [
    KIND_NOTES[trace.kind],
    trace.problem,
    trace.signal && `${describeSignal(trace.signal, trace.bucket, trace.locator)}.`,
    hops.length === 0 && !trace.signal && !trace.problem && 'No node has written a record.',
    ...MISSING_PARTS.map(([bit, words]) => (trace.missing & bit) !== 0 && `${words}.`),
    ...offsets,
    at.mapHops(() => at.store.hops.delayKind(at.hopRow)).includes(Delay.raw) && RAW_TIMES,
    trace.queueUnit === 'raw' && hops.some(({ queueDepth }) => queueDepth !== null) && RAW_QUEUES,
    stepNs > 1 && `Times are in steps of ${formatDuration(stepNs)}.`,
    original > 0 && `Frame ${traces.frame.get(original)} tells of the same packet.`,
  ].flatMap((sentence) => sentence || []);
}

/** One for each of the frame's traces. */
export function journeyOf(figures: Figures, frame: number): Journey[] {
  requireFrame(figures.capture, frame);
  if (!figures.capture.telemetry) return [];
  const at = new FrameHops(figures).moveTo(frame);
  return at.mapTraces(() => {
    const hops = at.mapHops(() => journeyHop(at));
    return {
      title: at.format.title,
      kind: at.store.traces.kind(at.traceRow),
      hops,
      notes: notesOf(at, hops),
    };
  });
}
