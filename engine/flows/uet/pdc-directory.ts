import { Table } from '../../index/column';
import { KeyMap } from '../../index/key-map';
import { UNKNOWN_ID, type Flow } from '../flow';
import type { FlowModel } from '../model';
import type { DeliveryTracker } from '../tracker';
import { PDC } from './transport';

/** A reused PDC id starts at least this far from the PSNs of its last life. */
const REUSE_DISTANCE = 1 << 16;
/** Stragglers come from the last life or the one before; the bound keeps a look-up constant. */
const MAX_LIVES_SEARCHED = 4;

/** What the directory adds to each flow. The row is the flow's id. */
class Lives extends Table {
  readonly previous = this.ints();
  /** The start PSN that SYN packets give, where `flow.opened`. */
  readonly start = this.ints();
  /** The start PSN that the target demanded instead, and whether it did. */
  readonly demandedStart = this.ints();
  readonly isRenumbering = this.ints();
}

/**
 * Finds the flow that a packet speaks about. A PSN space is named by the data's sender, its receiver
 * and the sender's PDC id. Ports never take part: they are entropy. Ids are reused, so each name has a
 * chain of lives.
 */
export class PdcDirectory {
  private readonly latest = new KeyMap();
  private readonly lives = new Lives();

  constructor(
    private readonly model: FlowModel,
    private readonly tracker: DeliveryTracker,
  ) {}

  current(sender: number, receiver: number, senderPdc: number): Flow | undefined {
    const id = this.latest.get(sender, receiver, senderPdc, 0);
    return id === 0 ? undefined : this.model.flow(id);
  }

  /** For a packet with SYN, which tells where its PDC's numbering starts. */
  opening(
    sender: number,
    receiver: number,
    senderPdc: number,
    psn: number,
    start: number,
    isResend: boolean,
  ): Flow {
    const { lives } = this;
    const current = this.current(sender, receiver, senderPdc);
    if (current && this.renumber(current, start)) return current;
    let id = current?.id ?? 0;
    for (
      let searched = 0;
      id !== 0 && searched < MAX_LIVES_SEARCHED;
      searched++, id = lives.previous.get(id)
    ) {
      const flow = this.model.flow(id);
      if (!flow.opened || lives.start.get(id) !== start) continue;
      // An endpoint that always starts at the same PSN reopens with numbers that were already used.
      if (!flow.closed || isResend || this.tracker.latestAttempt(flow, flow.relative(psn)) === 0) return flow;
      break;
    }
    // Under spraying, packets from after the SYN phase, or replies, can be seen first.
    const joinsCurrent =
      current && !current.opened && !current.closed && distance(current, psn) < REUSE_DISTANCE;
    const flow = joinsCurrent ? current : this.addLife(sender, receiver, senderPdc);
    flow.opened = true;
    lives.start.set(flow.id, start);
    if (!flow.hasBase) flow.setBase(start);
    return flow;
  }

  /** For a packet that gives a PSN of the space and, unless `receiverPdc` is 0, the other end's id. */
  established(sender: number, receiver: number, senderPdc: number, receiverPdc: number, psn: number): Flow {
    const current = this.current(sender, receiver, senderPdc);
    if (current && current.destinationId === receiverPdc && distance(current, psn) < REUSE_DISTANCE / 2)
      return current;
    const flow = this.nearestLife(current, receiverPdc, psn) ?? this.addLife(sender, receiver, senderPdc);
    if (receiverPdc !== 0) flow.destinationId = receiverPdc;
    if (!flow.hasBase) this.takeBaseFromOpposite(flow, psn);
    return flow;
  }

  /** For a control packet that gives no PSN. */
  unnumbered(sender: number, receiver: number, senderPdc: number, receiverPdc: number): Flow {
    const flow = this.current(sender, receiver, senderPdc) ?? this.addLife(sender, receiver, senderPdc);
    if (flow.destinationId === UNKNOWN_ID && receiverPdc !== 0) flow.destinationId = receiverPdc;
    return flow;
  }

  /** The same PDC's other PSN space, if it has been seen. */
  opposite(sender: number, receiver: number, senderPdc: number, receiverPdc: number): Flow | undefined {
    const flow = this.current(receiver, sender, receiverPdc);
    return flow && (flow.destinationId === senderPdc || flow.destinationId === UNKNOWN_ID) ? flow : undefined;
  }

  /** The current life, if it has already moved to this start PSN. */
  renumberedTo(sender: number, receiver: number, senderPdc: number, start: number): Flow | undefined {
    const flow = this.current(sender, receiver, senderPdc);
    return flow?.opened && this.lives.start.get(flow.id) === start ? flow : undefined;
  }

  /** The target refused the start PSN: the same life goes on under other numbers. */
  expectRenumbering(flow: Flow, start: number): void {
    this.lives.demandedStart.set(flow.id, start);
    this.lives.isRenumbering.set(flow.id, 1);
  }

  private renumber(flow: Flow, start: number): boolean {
    const { lives } = this;
    if (!lives.isRenumbering.get(flow.id) || lives.demandedStart.get(flow.id) !== start) return false;
    lives.isRenumbering.set(flow.id, 0);
    lives.start.set(flow.id, start);
    flow.setBase(start);
    flow.opened = true;
    return true;
  }

  private nearestLife(current: Flow | undefined, receiverPdc: number, psn: number): Flow | undefined {
    let nearest: Flow | undefined;
    let id = current?.id ?? 0;
    for (
      let searched = 0;
      id !== 0 && searched < MAX_LIVES_SEARCHED;
      searched++, id = this.lives.previous.get(id)
    ) {
      const flow = this.model.flow(id);
      const peerKnown = flow.destinationId !== UNKNOWN_ID && receiverPdc !== 0;
      if (peerKnown && flow.destinationId !== receiverPdc) continue;
      // A far PSN is a gap in the capture only within a life that is current, paired and still open.
      const mayHaveGap = flow === current && peerKnown && !this.isClosed(flow);
      if (!mayHaveGap && distance(flow, psn) >= REUSE_DISTANCE) continue;
      if (!nearest || distance(flow, psn) < distance(nearest, psn)) nearest = flow;
    }
    return nearest;
  }

  /** A close in one PSN space ends both. */
  private isClosed(flow: Flow): boolean {
    if (flow.closed) return true;
    const other = this.opposite(flow.source, flow.destination, flow.sourceId, flow.destinationId);
    return other !== undefined && (other.closed || (other.opened && other.firstFrame > flow.firstFrame));
  }

  /** Both spaces of a PDC begin at the same start PSN. */
  private takeBaseFromOpposite(flow: Flow, psn: number): void {
    const other = this.opposite(flow.source, flow.destination, flow.sourceId, flow.destinationId);
    if (other?.opened && Math.abs(other.relative(psn)) < REUSE_DISTANCE) flow.setBase(other.base);
  }

  private addLife(sender: number, receiver: number, senderPdc: number): Flow {
    const flow = this.model.addFlow(PDC, sender, receiver);
    flow.sourceId = senderPdc;
    while (this.lives.count < flow.id) this.lives.addRow();
    this.lives.previous.set(flow.id, this.latest.get(sender, receiver, senderPdc, 0));
    this.latest.set(sender, receiver, senderPdc, 0, flow.id);
    return flow;
  }
}

/** How far a PSN lies outside those that a life has used. */
function distance(flow: Flow, psn: number): number {
  if (!flow.hasBase) return 0;
  const sequence = (psn - flow.base) | 0;
  return sequence < 0
    ? -sequence
    : Math.max(0, sequence - Math.max(flow.highestSequence, flow.cumulativeSequence, 0));
}
