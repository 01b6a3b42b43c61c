/** Shows the analyzer's facts as `tcp.analysis.*` and as tags in the Info column. */
import type { FieldInfo, PartSink } from '../core';
import type { Severity } from '../core/field';
import { EXAMINED, Finding, type SegmentFacts } from './tcp-facts';

type FindingName = keyof typeof Finding;

const FINDINGS: Readonly<Record<FindingName, [tag: string, title: string, severity: Severity]>> = {
  retransmission: ['Retransmission', 'Retransmission (inferred)', 'note'],
  fast_retransmission: ['Fast Retransmission', 'Fast retransmission (inferred)', 'note'],
  spurious_retransmission: ['Spurious Retransmission', 'Resends what was already acknowledged', 'note'],
  out_of_order: ['Out-Of-Order', 'Overtaken by a later segment (inferred)', 'warning'],
  reused_ports: ['Port numbers reused', 'Opens a new connection on the ports of an earlier one', 'note'],
  lost_segment: ['Previous segment not captured', 'The bytes before it are missing so far', 'warning'],
  ack_lost_segment: ['ACKed unseen segment', 'Acknowledges bytes that the capture lacks', 'warning'],
  window_update: ['Window Update', 'Changes only the window', 'note'],
  window_full: ['Window Full', 'Fills the receiver’s window', 'warning'],
  keep_alive: ['Keep-Alive', 'Keep-alive', 'note'],
  keep_alive_ack: ['Keep-Alive ACK', 'Answers a keep-alive', 'note'],
  duplicate_ack: ['Dup ACK', 'Duplicate ACK', 'note'],
  zero_window_probe: ['ZeroWindowProbe', 'Probes a closed window', 'note'],
  zero_window: ['ZeroWindow', 'The window is closed', 'warning'],
  zero_window_probe_ack: ['ZeroWindowProbeAck', 'Answers a probe of the closed window', 'note'],
};

const findings = Object.entries(FINDINGS).map(([key, [tag, title, severity]]) => ({
  bit: Finding[key as FindingName],
  tag,
  field: { name: `tcp.analysis.${key}`, title, type: 'none', severity } satisfies FieldInfo,
}));

function measure(key: string, title: string, type: FieldInfo['type'], unit?: string): FieldInfo {
  return { name: `tcp.analysis.${key}`, title, type, unit };
}

const MEASURES = [
  ['acksFrame', measure('acks_frame', 'Acknowledges frame', 'framenum')],
  ['ackRttNs', measure('ack_rtt', 'Since that frame', 'time')],
  ['initialRttNs', measure('initial_rtt', 'Round trip of the handshake', 'time')],
  ['bytesInFlight', measure('bytes_in_flight', 'In flight', 'uint', 'bytes')],
  ['pushBytes', measure('push_bytes_sent', 'Sent since the last push', 'uint', 'bytes')],
  ['duplicateNumber', measure('duplicate_ack_num', 'Duplicate number', 'uint')],
  ['duplicateOf', measure('duplicate_ack_frame', 'Repeats the ACK in frame', 'framenum')],
  ['rtoNs', measure('rto', 'Resent after', 'time')],
  ['rtoFrame', measure('rto_frame', 'Counted from frame', 'framenum')],
] as const;

const root: FieldInfo = { name: 'tcp.analysis', title: '[Sequence analysis]', type: 'none' };
const flags = measure('flags', '[Findings]', 'none');

/** tshark prints this finding twice, and scripts may count on that. */
const duplicateAgain: FieldInfo = { ...measure('duplicate_ack', 'Duplicate ACK', 'none'), hidden: true };

export const analysisFields: readonly FieldInfo[] = [
  duplicateAgain,
  root,
  flags,
  ...MEASURES.map(([, field]) => field),
  ...findings.map(({ field }) => field),
];

export function listAnalysis(facts: SegmentFacts, at: number, parent: PartSink): void {
  const known = MEASURES.filter(([key, { type }]) =>
    type === 'time' ? !Number.isNaN(facts[key]) : facts[key] !== 0,
  );
  if (facts.findings === 0 && known.every(([key]) => key === 'initialRttNs')) return;
  const sink = parent.branch(root, undefined, at, 0);
  for (const [key, field] of known) sink.generated(field, facts[key]);
  if ((facts.findings & ~EXAMINED) === 0) return;
  const list = sink.branch(flags, undefined, at, 0);
  for (const { bit, field } of findings) if (facts.findings & bit) list.generated(field);
  if (facts.findings & Finding.duplicate_ack) list.generated(duplicateAgain);
}

/** Each tag has a space after it. */
export function analysisTags(facts: SegmentFacts): string {
  const isSpecific = facts.findings & (Finding.fast_retransmission | Finding.spurious_retransmission);
  const shown = facts.findings & ~(isSpecific ? Finding.retransmission : 0);
  return findings
    .filter(({ bit }) => shown & bit)
    .map(({ bit, tag }) =>
      bit === Finding.duplicate_ack
        ? `[TCP ${tag} ${facts.duplicateOf}#${facts.duplicateNumber}] `
        : `[TCP ${tag}] `,
    )
    .toReversed()
    .join('');
}
