/** The layers that stand between TCP and a protocol whose messages span segments. */
import { NO_ROUTE, protocol, type FieldInfo, type Header, type Packet } from '../core';
import { payloadFacts } from './tcp-facts';

const fields = {
  reassembledIn: { name: 'tcp.reassembled_in', title: 'Reassembled in frame', type: 'framenum' },
  segment: { name: 'tcp.segment', title: 'Part in frame', type: 'framenum' },
  count: { name: 'tcp.segment.count', title: 'Segments', type: 'uint' },
  length: { name: 'tcp.reassembled.length', title: 'Length of the message', type: 'uint', unit: 'bytes' },
} as const satisfies Record<string, FieldInfo>;

const segmentData = {
  name: 'tcp.segment_data',
  type: 'bytes',
  title: 'TCP segment data',
  spec: 'RFC 9293',
  fields: {},
  heading: (h: Header): string => `${h.payloadStart - h.start} bytes`,
} as const;

function leadingBytes(h: Header, packet: Packet): number {
  return Math.min(packet.context.get(payloadFacts)?.leadingBytes ?? Infinity, h.limit - h.start);
}

/** Bytes that go on with a message from an earlier segment, or that repeat earlier ones. */
export const leadingData = protocol({
  ...segmentData,
  length: leadingBytes,
  next(h, packet) {
    const facts = packet.context.get(payloadFacts);
    if (!facts || h.payloadStart >= h.limit) return NO_ROUTE;
    if (facts.messageBytes === 0) return trailingData.route;
    return facts.reassembly ? laterMessages.route : facts.route;
  },
});

/** The start of a message that a later segment goes on with. */
export const trailingData = protocol({ ...segmentData, length: (h) => h.limit - h.start });

/** Whole messages that follow a reassembled one. They are decoded in its buffer, which keeps them in order. */
const laterMessages = protocol({
  ...segmentData,
  name: 'tcp.later_messages',
  type: 'none',
  title: 'Further messages, shown after the reassembled one',
  length: (h, packet) =>
    Math.min(packet.context.get(payloadFacts)?.messageBytes ?? Infinity, h.limit - h.start),
  next: (h) => (h.payloadStart < h.limit ? trailingData.route : NO_ROUTE),
});

/** Heads the buffer of a reassembled message. */
export const reassembledSegments = protocol({
  name: 'tcp.segments',
  type: 'none',
  title: 'Reassembled TCP segments',
  spec: 'RFC 9293',
  fields: {},
  values: Object.values(fields),
  next: (_, packet) => packet.context.get(payloadFacts)?.route ?? NO_ROUTE,
  listParts(_, packet, sink) {
    const reassembly = packet.context.get(payloadFacts)?.reassembly;
    if (!reassembly) return;
    for (const frame of reassembly.frames) sink.generated(fields.segment, frame);
    sink.generated(fields.count, reassembly.frames.length);
    sink.generated(fields.length, reassembly.bytes);
  },
});

export const reassembledInField: FieldInfo = fields.reassembledIn;
export const segmentProtocols = [leadingData, laterMessages, trailingData, reassembledSegments];
