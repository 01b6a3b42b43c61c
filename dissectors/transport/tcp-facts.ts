/** What the engine's TCP analyzer tells the dissectors about a segment. */
import { booleanSetting, fact, type Route } from '../core';

export const TcpFlag = { fin: 1, syn: 2, reset: 4, push: 8, ack: 16, ece: 64, cwr: 128, ae: 256 } as const;

/** The bits of `SegmentFacts.findings`, under their names in `tcp.analysis`. */
export const Finding = {
  retransmission: 1 << 0,
  fast_retransmission: 1 << 1,
  spurious_retransmission: 1 << 2,
  out_of_order: 1 << 3,
  reused_ports: 1 << 4,
  lost_segment: 1 << 5,
  ack_lost_segment: 1 << 6,
  window_update: 1 << 7,
  window_full: 1 << 8,
  keep_alive: 1 << 9,
  keep_alive_ack: 1 << 10,
  duplicate_ack: 1 << 11,
  zero_window_probe: 1 << 12,
  zero_window: 1 << 13,
  zero_window_probe_ack: 1 << 14,
} as const;

/** A further bit: a rule looked at the segment and found nothing, which still gives it a `tcp.analysis`. */
export const EXAMINED = 1 << 15;

/** Window shifts that are none, as `tcp.window_size_scalefactor` prints them. */
export const WindowShift = { unknown: -1, unused: -2 } as const;
/** RFC 7323 reads any greater shift as this. */
export const MAX_WINDOW_SHIFT = 14;

/** A frame number or count of 0, and a time of NaN, mean that there is none. */
export interface SegmentFacts {
  readonly stream: number;
  readonly completeness: number;
  /** What relative numbers count from, in this direction and in the other. */
  readonly sequenceBase: number;
  readonly ackBase: number;
  readonly windowShift: number;
  readonly usesAccurateEcn: boolean;
  readonly sinceFirstNs: number;
  readonly sincePreviousNs: number;
  readonly findings: number;
  readonly acksFrame: number;
  readonly ackRttNs: number;
  readonly initialRttNs: number;
  readonly bytesInFlight: number;
  readonly pushBytes: number;
  readonly duplicateNumber: number;
  readonly duplicateOf: number;
  readonly rtoFrame: number;
  readonly rtoNs: number;
}

export const segmentFacts = fact<SegmentFacts | undefined>('tcp.segment', undefined);

/** Why bytes of a payload are not decoded in their own frame. */
export type Withheld = 'part' | 'continuation' | 'resent';

/** How a payload divides: bytes that belong elsewhere, whole messages, then the start of another. */
export interface PayloadFacts {
  /** Leads to the protocol of the messages. */
  readonly route: Route;
  /** That protocol's `FramingState.mode` at the first message. */
  readonly mode: number;
  readonly leadingBytes: number;
  readonly messageBytes: number;
  readonly withheld: Withheld;
  /** The frame that completes the message of which this one holds a part, or 0. */
  readonly reassembledIn: number;
  /** The frames of the other direction's messages just before and after, or 0; the time since the former. */
  readonly peerBefore: number;
  readonly peerAfter: number;
  readonly sincePeerNs: number;
  /** In the frame that completes a message: the frames of its parts, and its length. */
  readonly reassembly?: { readonly frames: readonly number[]; readonly bytes: number };
}

export const payloadFacts = fact<PayloadFacts | undefined>('tcp.payload', undefined);

export const relativeNumbersSetting = booleanSetting(
  'tcp.relative_sequence_numbers',
  'Count TCP sequence numbers from the start of their connection.',
  true,
);

export const checkChecksumSetting = booleanSetting(
  'tcp.check_checksum',
  'Verify TCP checksums. With offload, those of outgoing packets are wrong in the capture only.',
  false,
);

export const reassembleSetting = booleanSetting(
  'tcp.desegment_tcp_streams',
  'Put together messages that span TCP segments, and show each in the frame that completes it.',
  true,
);
