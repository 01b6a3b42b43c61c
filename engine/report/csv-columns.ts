import type { EpisodeSummary, FlowSummary } from '../figures/types';

/** Lists every key of a row type: leaving one out does not compile. New columns go at the end. */
const allKeys =
  <Row>() =>
  <const Keys extends readonly (keyof Row)[]>(
    keys: Keys & ([keyof Row] extends [Keys[number]] ? unknown : never),
  ): Keys =>
    keys;

// prettier-ignore
export const FLOW_KEYS = allKeys<FlowSummary>()([
  'id', 'transport', 'src', 'dst', 'start_ns', 'duration_ns', 'completion_ns', 'unique_packets', 'payload_bytes',
  'retransmissions', 'inferred_retransmissions', 'trims', 'nacks', 'trim_nacks', 'rnr_naks', 'acks', 'ecn_marked',
  'ecn_echoes', 'cnps', 'entropy_values', 'reordered', 'messages', 'rtt_min_ns', 'rtt_p50_ns', 'rtt_p99_ns', 'mode',
  'src_id', 'dst_id', 'dscp', 'packets', 'data_packets', 'wire_bytes', 'goodput_bps', 'episodes', 'recovering_ns',
  'unacknowledged_packets', 'failed_responses', 'reorder_depth', 'max_bytes_in_flight', 'capture_point',
]);

// prettier-ignore
export const EPISODE_KEYS = allKeys<EpisodeSummary>()([
  'flow', 'psn', 'cause', 'trim_frame', 'nack_frame', 'retransmission_frame', 'ack_frame', 'recovery_ns',
  'original_frame', 'relative_psn', 'resend_after_ns', 'resent_packets', 'nack_code', 'cause_inferred',
]);
