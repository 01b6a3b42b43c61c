/** One set of names for the telemetry of every format. The tree and the filters' shortcut both read these. */
import type { FieldInfo, FieldValue } from '../../dissectors/core/field';
import { Missing, type Hop } from '../../dissectors/core/trace';
import { formatDuration, formatPercent, formatRate } from '../../display/units';
import { Delay, DELAY_KINDS } from '../telemetry/delays';
import type { FrameHops } from '../telemetry/frame-hops';
import type { EstimateKey } from '../telemetry/hpcc-estimate';

/** NaN, null and false are absent; true is a field that is present and has no value. */
type Reading = FieldValue | boolean | null;

export interface HopField {
  readonly info: FieldInfo;
  read(at: FrameHops): Reading;
}

const field = (
  key: string,
  title: string,
  type: FieldInfo['type'],
  read: HopField['read'],
  display: Partial<FieldInfo> = {},
): HopField => ({ info: { name: `hop.${key}`, title, type, ...display }, read });

const recorded =
  (key: Exclude<keyof Hop, 'clear'>): HopField['read'] =>
  (at) =>
    at.hop[key];

const delayIf =
  (test: (kind: Delay) => boolean): HopField['read'] =>
  ({ store: { hops }, hopRow }) =>
    test(hops.delayKind(hopRow)) && hops.delay.get(hopRow);

const estimated =
  (key: EstimateKey): HopField['read'] =>
  (at) =>
    at.hopFigures.estimate.get(key, at.traceRow);

const lacks =
  (bit: number): HopField['read'] =>
  (at) =>
    (at.store.traces.missing(at.traceRow) & bit) !== 0;

const DURATION = { explain: formatDuration };
const SHARE = { explain: (fraction: number): string => formatPercent(100 * fraction) };

/** A node for each trace. */
export const telemetryField: FieldInfo = { name: 'telemetry', title: 'In-band telemetry', type: 'protocol' };
/** A node for each hop. As a protocol it counts as a layer, so `hop.node#2` is the second hop's. */
export const hopField: FieldInfo = { name: 'hop', title: 'Hop', type: 'protocol' };

// prettier-ignore
export const TRACE_FIELDS: readonly HopField[] = [
  field('format', 'Format', 'string', (at) => at.format.name),
  field('kind', 'Kind', 'string', ({ store, traceRow }) => store.traces.kind(traceRow)),
  field('scope', 'Namespace or domain', 'uint', (at) => at.trace.scope),
  field('count', 'Hops', 'uint', (at) => at.hopCount),
  field('flow', 'Belongs to flow', 'uint', (at) => at.hopFigures.samples.owners.flow(at.traceRow) || null),
  field('path', 'Path', 'uint', ({ store, traceRow }) => store.traces.path.get(traceRow) || null),
  field('path_changed', 'The path has changed', 'none', (at) => at.hopFigures.pathsBefore[at.traceRow] > 0),
  field('previous_path', 'Path before', 'uint', (at) => at.hopFigures.pathsBefore[at.traceRow] || null),
  field('total_delay', 'Sum of the hops’ delays', 'time', (at) => at.hopFigures.samples.totalDelayNs(at.traceRow), DURATION),
  field('repeat_of', 'Same packet as in frame', 'framenum', ({ store: { traces }, traceRow }) =>
    traces.original.get(traceRow) > 0 && traces.frame.get(traces.original.get(traceRow))),
  field('missing_start', 'The first hops left no record', 'none', lacks(Missing.start)),
  field('missing_between', 'Some nodes on the way left no record', 'none', lacks(Missing.between)),
  field('missing_end', 'The last hops left no record', 'none', lacks(Missing.end)),
  field('problem', 'Problem', 'string', (at) => at.trace.problem || null),
  field('signal', 'Bottleneck signal', 'string', (at) => at.trace.signal || null),
  field('signal_bucket', 'Its bucket', 'uint', (at) => at.trace.bucket),
  field('signal_locator', 'Its locator', 'uint', (at) => at.trace.locator),
  field('hpcc.utilisation', 'HPCC’s U (estimate)', 'double', estimated('utilisation'), SHARE),
  field('hpcc.window', 'HPCC’s window (estimate)', 'uint', estimated('windowBytes'), { unit: 'bytes' }),
  field('hpcc.bottleneck', 'Position of the hop that sets them', 'uint', estimated('bottleneck')),
];

// prettier-ignore
export const HOP_FIELDS: readonly HopField[] = [
  field('position', 'Position', 'uint', (at) => at.position),
  field('node', 'Node', 'uint64', (at) => at.port?.nodeId),
  field('node_name', 'Node name', 'string', ({ port, hopFigures }) => port && hopFigures.labels.givenNodeName(port)),
  field('ingress_port', 'Ingress port', 'uint', recorded('ingressPort')),
  field('egress_port', 'Egress port', 'uint', (at) => at.port?.egressPort),
  field('port_name', 'Port name', 'string', ({ port, hopFigures }) => port && hopFigures.labels.givenPortName(port)),
  field('port_id', 'Id in the list of ports', 'uint', (at) => at.port?.id),
  field('delay', 'Delay', 'time', delayIf((kind) => kind > Delay.raw), DURATION),
  field('delay_kind', 'Kind of delay', 'string', ({ store, hopRow }) => DELAY_KINDS[store.hops.delayKind(hopRow)]),
  field('residence', 'Time in the node', 'time', delayIf((kind) => kind === Delay.residence), DURATION),
  field('residence_raw', 'Time in the node, in an unknown unit', 'uint', delayIf((kind) => kind === Delay.raw)),
  field('link_delay', 'Time on the link to this node', 'time', (at) => at.linkNs, DURATION),
  field('queue', 'Queue depth', 'uint', ({ store, hopRow }) => Math.round(store.hops.queue.get(hopRow))),
  field('queue_unit', 'Its unit', 'string', ({ store, hopRow, port }) => store.hops.queue.get(hopRow) >= 0 && port?.queueUnit),
  field('queue_id', 'Queue', 'uint', recorded('queueId')),
  field('buffer', 'Buffer occupancy', 'uint', recorded('bufferOccupancy')),
  field('link_speed', 'Link speed', 'uint64', (at) => Math.round(at.hop.linkBps), { explain: formatRate }),
  field('tx_bytes', 'Sent so far', 'uint64', recorded('txBytes'), { unit: 'bytes' }),
  field('tx_rate', 'Sending rate', 'uint64', ({ store: { hops }, hopRow, port }) =>
    Math.round(port && port.linkBps > 0 ? hops.utilisation.get(hopRow) * port.linkBps : hops.rate.get(hopRow)), { explain: formatRate }),
  field('utilisation', 'Link utilisation', 'double', ({ store, hopRow }) => store.hops.utilisation.get(hopRow), { ...SHARE, also: ['hop.utilization'] }),
  field('hpcc.u', 'HPCC’s u for this hop (estimate)', 'double', (at) => at.hopFigures.estimate.u(at.traceRow, at.position), SHARE),
  field('load', 'Load level, of 15', 'uint', ({ store, hopRow }) => store.hops.load.get(hopRow)),
  field('limit', 'Hop limit', 'uint', recorded('hopLimit')),
  field('congested', 'The node reports congestion', 'none', (at) => at.hop.congested === 1),
  field('dropped', 'The node dropped the packet', 'none', ({ store, hopRow }) => store.hops.dropped(hopRow), { severity: 'warning' }),
  field('drop_reason', 'Its code for why', 'uint', recorded('dropReason')),
];

export const isPresent = (reading: Reading): reading is NonNullable<FieldValue> | true =>
  reading !== undefined && reading !== null && reading !== false && !Number.isNaN(reading);

/** Fractions keep the digits that are printed, so that a filter made from a tree's line finds its frame. */
export function valueOf({ type }: FieldInfo, reading: NonNullable<FieldValue> | true): FieldValue {
  if (reading === true) return undefined;
  return type === 'double' ? Math.round(Number(reading) * 1e6) / 1e6 : reading;
}

export const telemetryFields: readonly FieldInfo[] = [
  telemetryField,
  hopField,
  ...[...TRACE_FIELDS, ...HOP_FIELDS].map(({ info }) => info),
];

/** The names that have a value for each hop, rather than for each trace. */
export const perHopNames: ReadonlySet<string> = new Set(
  HOP_FIELDS.flatMap(({ info }) => [info.name, ...(info.also ?? [])]),
);
