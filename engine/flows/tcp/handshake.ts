import { TcpFlag, WindowShift } from '../../../dissectors/transport/tcp-facts';
import type { FlowModel } from '../model';
import { Seen, type Side } from './connections';
import type { Segment } from './segment';

const ECN_FLAGS = TcpFlag.ae | TcpFlag.cwr | TcpFlag.ece;

/** The answers by which a server agrees to Accurate ECN (RFC 9768, table 2). */
function acceptsAccurateEcn(flags: number): boolean {
  const answer = flags & ECN_FLAGS;
  return (
    answer !== 0 && answer !== TcpFlag.ece && answer !== (TcpFlag.ae | TcpFlag.ece) && answer !== ECN_FLAGS
  );
}

function onSyn(side: Side, segment: Segment, { frame, timeNs, frames }: FlowModel): void {
  const { connection, peer } = side;
  side.synFrame = frame;
  side.windowShift = segment.offeredShift;
  if (!segment.has(TcpFlag.ack)) {
    connection.seen |= Seen.syn;
    connection.lastSynFrame = frame;
    connection.offersAccurateEcn = (segment.flags & ECN_FLAGS) === ECN_FLAGS;
    return;
  }
  // Scaling is used only if both ends offer it.
  if (side.windowShift === WindowShift.unused || peer.windowShift === WindowShift.unused)
    side.windowShift = peer.windowShift = WindowShift.unused;
  connection.usesAccurateEcn = connection.offersAccurateEcn && acceptsAccurateEcn(segment.flags);
  if (peer.synFrame !== 0 && !(connection.seen & Seen.synAck))
    side.openingNs = legOf(timeNs - frames.timeNs.get(peer.synFrame));
  connection.seen |= Seen.synAck;
}

const legOf = (elapsedNs: number): number => (elapsedNs >= 0 ? elapsedNs : Infinity);

/** Notes what a segment says about its connection as a whole: bases, options and the first round trip. */
export function followConnection(side: Side, segment: Segment, model: FlowModel): void {
  const { connection, peer } = side;
  const isSyn = segment.has(TcpFlag.syn);
  if (!side.hasBase) side.base = isSyn ? segment.sequence : (segment.sequence - 1) | 0;
  side.hasBase = true;
  if (!peer.hasBase && segment.has(TcpFlag.ack)) {
    peer.base = (segment.ack - 1) | 0;
    peer.hasBase = true;
  }
  if (segment.length > 0) connection.seen |= Seen.data;
  if (segment.has(TcpFlag.fin)) connection.seen |= Seen.fin;
  if (segment.has(TcpFlag.reset)) connection.seen |= Seen.reset;
  if (isSyn) return onSyn(side, segment, model);
  if (!segment.has(TcpFlag.ack)) return;
  if (segment.length === 0) connection.seen |= Seen.ack;
  const { timeNs } = model.frames;
  if (connection.lastSynFrame !== 0 && connection.openedIn === 0) {
    connection.openedIn = model.frame;
    connection.initialRttNs = model.timeNs - timeNs.get(connection.lastSynFrame) || NaN;
  }
  if (side.openingNs === Infinity && peer.synFrame > side.synFrame && peer.lastFrame === peer.synFrame)
    side.openingNs = legOf(model.timeNs - timeNs.get(peer.synFrame));
}
