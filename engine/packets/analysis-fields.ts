import type { FieldInfo } from '../../dissectors/core/field';
import type { Transport } from '../flows/flow';
import { udpStreamField } from '../flows/plain';

/** Each transport has these under `<transport>.analysis.`. `#` stands for its word for a sequence number. */
const ANALYSIS_FIELDS = {
  relative_psn: { title: 'Relative #', type: 'int' },
  entropy: { title: 'Entropy value', type: 'uint' },
  payload_bytes: { title: 'Payload', type: 'uint', unit: 'bytes' },
  trimmed: { title: 'Trimmed by a switch', type: 'none', severity: 'warning' },
  trimmed_last_hop: { title: 'The trim was at the last hop', type: 'none' },
  trimmed_later: {
    title: 'Trimmed after the capture point, as its NACK says',
    type: 'none',
    severity: 'warning',
  },
  lost: {
    title: 'Lost after the capture point (inferred from its retransmission)',
    type: 'none',
    severity: 'warning',
  },
  retransmission: { title: 'Retransmission', type: 'none', severity: 'note' },
  spurious_retransmission: { title: 'It was already acknowledged', type: 'none', severity: 'note' },
  retransmission_of: { title: 'Previous transmission in frame', type: 'framenum' },
  reordered: { title: 'Overtaken by a later #', type: 'none' },
  ecn_marked: { title: 'Marked with congestion experienced', type: 'none' },
  ecn_echo: { title: 'Echoes a congestion mark', type: 'none' },
  failed: { title: 'The response reports an error', type: 'none', severity: 'error' },
  acked_in: { title: 'Acknowledged in frame', type: 'framenum' },
  acks_frame: { title: 'Acknowledges frame', type: 'framenum' },
  nacks_frame: { title: 'Refuses frame', type: 'framenum' },
  ack_delay: { title: 'Since that frame, less the service time', type: 'time' },
  rtt: { title: 'Round-trip time', type: 'time' },
  bytes_in_flight: { title: 'In flight', type: 'uint', unit: 'bytes' },
  episode: { title: 'Loss episode', type: 'string' },
  'episode.original': { title: 'Sent in frame', type: 'framenum' },
  'episode.trim': { title: 'Trimmed in frame', type: 'framenum' },
  'episode.nack': { title: 'NACK in frame', type: 'framenum' },
  'episode.retransmission': { title: 'Retransmitted in frame', type: 'framenum' },
  'episode.ack': { title: 'Acknowledged in frame', type: 'framenum' },
  'episode.recovery_time': { title: 'Recovery time', type: 'time' },
  message: { title: 'Message', type: 'string' },
  'message.first': { title: 'Begins in frame', type: 'framenum' },
  'message.reassembled_in': { title: 'Whole with frame', type: 'framenum' },
  'message.acked_in': { title: 'Fully acknowledged in frame', type: 'framenum' },
  'message.completion_time': { title: 'Completion time', type: 'time' },
} as const satisfies Record<string, Omit<FieldInfo, 'name'>>;

export type AnalysisKey = keyof typeof ANALYSIS_FIELDS;

/** A transport whose `analysis` names are Wireshark's has these under `flow.` instead. */
const FLOW_KEYS = [
  'retransmission_of',
  'acked_in',
  'rtt',
  'episode',
  'episode.original',
  'episode.retransmission',
  'episode.ack',
  'episode.recovery_time',
] as const satisfies AnalysisKey[];

export const flowFields: Readonly<
  Record<'flow' | 'id' | 'udpStream', FieldInfo> & Partial<Record<AnalysisKey, FieldInfo>>
> = {
  flow: { name: 'flow', title: 'Flow', type: 'protocol' },
  id: { name: 'flow.id', title: 'Flow', type: 'uint' },
  udpStream: udpStreamField,
  ...Object.fromEntries(FLOW_KEYS.map((key) => [key, { ...ANALYSIS_FIELDS[key], name: `flow.${key}` }])),
};

export type AnalysisFields = Readonly<Record<AnalysisKey | 'root', FieldInfo>>;

const byTransport = new Map<Transport, AnalysisFields>();

export function analysisFieldsOf(transport: Transport): AnalysisFields {
  let fields = byTransport.get(transport);
  if (!fields) {
    const prefix = `${transport.name}.analysis`;
    const named = Object.entries(ANALYSIS_FIELDS).map(([key, field]): [string, FieldInfo] => [
      key,
      { ...field, name: `${prefix}.${key}`, title: field.title.replace('#', transport.sequenceName) },
    ]);
    const root: FieldInfo = { name: prefix, title: `${transport.title} analysis`, type: 'protocol' };
    fields = { root, ...Object.fromEntries(named) } as AnalysisFields;
    byTransport.set(transport, fields);
  }
  return fields;
}
