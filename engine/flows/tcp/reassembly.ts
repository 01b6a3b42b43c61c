/** Turns what the framer noted into the facts and the buffer of one frame. */
import { NO_ROUTE, type Packet, type Route } from '../../../dissectors/core';
import type { DerivedBuffer } from '../../../dissectors/core/context';
import { streamStart, tcp } from '../../../dissectors/transport/tcp';
import type { PayloadFacts } from '../../../dissectors/transport/tcp-facts';
import { reassembledSegments } from '../../../dissectors/transport/tcp-segments';
import type { FrameTable } from '../../index/frames';
import type { Framer } from './framer';
import { RESENT } from './stream-tables';

/** A message needs no network header, but only a buffer that has one fills the Protocol and Info columns. */
const NO_HEADER = { bytes: new Uint8Array(0), route: NO_ROUTE };

/** The message that a payload completes, or 0. */
function completedBy({ payloads, messages }: Framer, row: number): number {
  const message = payloads.continues.get(row);
  return message !== 0 && messages.completedBy.get(message) === row ? message : 0;
}

/** The rows of a completed message's parts, in the order of the frames. */
function partsOf({ payloads, messages }: Framer, message: number): number[] {
  const rows = [messages.completedBy.get(message)];
  while (rows.at(-1) !== messages.firstPart.get(message)) rows.push(payloads.previousPart.get(rows.at(-1)!));
  return rows.toReversed();
}

export function payloadFactsOf(
  framer: Framer,
  row: number,
  route: Route,
  { timeNs }: FrameTable,
): PayloadFacts {
  const { payloads, messages } = framer;
  const leadingBytes = payloads.leadingBytes.get(row);
  const completed = completedBy(framer, row);
  const partOf = payloads.starts.get(row) || (completed === 0 ? payloads.continues.get(row) : 0);
  const peerBefore = payloads.peerBefore.get(row);
  const facts: PayloadFacts = {
    route,
    peerBefore,
    peerAfter: payloads.peerAfter.get(row),
    sincePeerNs: peerBefore === 0 ? NaN : timeNs.get(payloads.frame.get(row)) - timeNs.get(peerBefore),
    mode: payloads.mode.get(row),
    leadingBytes: leadingBytes === RESENT ? Infinity : leadingBytes,
    messageBytes: payloads.messageBytes.get(row),
    withheld: leadingBytes === RESENT ? 'resent' : partOf || completed ? 'part' : 'continuation',
    reassembledIn: payloads.frame.get(messages.completedBy.get(partOf)),
  };
  if (completed === 0) return facts;
  const frames = partsOf(framer, completed).map((part) => payloads.frame.get(part));
  return {
    ...facts,
    mode: messages.mode.get(completed),

    reassembly: { frames, bytes: messages.length.get(completed) },
  };
}

/** The message that a payload completes, followed by the whole messages that the payload holds after it. */
export function reassembleStream(
  framer: Framer,
  row: number,
  dissect: (frame: number) => Packet,
): DerivedBuffer[] {
  const { payloads, messages } = framer;
  const message = completedBy(framer, row);
  if (message === 0) return [];
  const bytes = new Uint8Array(messages.length.get(message) + payloads.messageBytes.get(row));
  // Where parts overlap the first to arrive counts, as it did when the message was measured.
  for (const part of partsOf(framer, message).toReversed()) {
    const packet = dissect(payloads.frame.get(part));
    const { limit } = packet.header(tcp);
    const payloadStart = streamStart(packet.header(tcp), packet);
    const offset = (payloads.sequence.get(part) - messages.start.get(message)) | 0;
    const from = payloadStart + Math.max(0, -offset);
    const to = Math.min(limit, payloadStart + bytes.length - offset);
    if (to > from) bytes.set(packet.bytes.subarray(from, to), Math.max(0, offset));
  }
  return [{ title: 'Reassembled TCP', bytes, route: reassembledSegments.route, networkHeader: NO_HEADER }];
}
