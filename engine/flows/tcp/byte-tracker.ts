import { Flag, type EventTable } from '../events';
import { LAP, type Flow } from '../flow';
import type { FlowModel } from '../model';
import { ByteLedger, MAX_NEIGHBOURS, TransmissionTable } from './byte-ledger';
import { ByteLosses } from './byte-losses';
import { RangeSet } from './ranges';

const MAX_INT = 0x7fffffff;

/** Follows ranges of bytes and their acknowledgements, however a sender cuts them into segments. */
export class ByteTracker {
  /** The episode that the latest ACK ended, or 0. */
  endedEpisode = 0;
  private readonly events: EventTable;
  private readonly table = new TransmissionTable();
  private readonly losses: ByteLosses;
  /** Of the transmissions that the current ACK covers: the last one sent, and whether any was sent twice. */
  private newestCovered = 0;
  private coversResend = false;

  constructor(private readonly model: FlowModel) {
    this.events = model.events;
    this.losses = new ByteLosses(model, this.table);
  }

  newLedger(flow: Flow): ByteLedger {
    return new ByteLedger(flow, this.table);
  }

  /** Records the current frame as data. `roundTripNs` is the handshake's, or NaN. */
  transmit(ledger: ByteLedger, sequence: number, length: number, flags: number, roundTripNs: number): void {
    const { events, model, table } = this;
    const { flow, seen } = ledger;
    const { frame } = model;
    const start = ledger.position(sequence);
    const end = start + length;
    const depth = seen.highest - start;
    const startsUnseen = seen.firstMissing(start) === start;
    const newBytes = seen.add(start, end);
    const repeats = newBytes < length;
    const previous = repeats ? ledger.latestOverlapping(start, end) : 0;
    const original = table.frame.get(previous);
    const fillsGap = depth > 0 && !repeats;
    const isInferred = fillsGap && this.losses.wasResent(ledger, start, roundTripNs);

    const row = table.addRow();
    table.frame.set(row, frame);
    table.start.set(row, start);
    table.length.set(row, length);
    if (repeats || isInferred) {
      (ledger.resent ??= new RangeSet()).add(start, end);
      table.episode.set(
        row,
        this.losses.onResend(ledger, start, end, startsUnseen ? 0 : original, roundTripNs),
      );
    } else if (fillsGap) {
      flags |= Flag.reordered;
      flow.reordered++;
      flow.reorderDepth = Math.max(flow.reorderDepth, depth);
    }
    const isAcknowledged = ledger.acknowledged.firstMissing(start) >= end;
    if (ledger.insert(row) && !isAcknowledged && newBytes > 0) flow.uncovered++;
    if (start < ledger.lowest) ledger.lowest = start;
    if (end >= ((flow.lapFrames?.length ?? 0) + 1) * LAP) (flow.lapFrames ??= []).push(frame);
    this.countFlight(ledger);

    model.record(flow, flags | Flag.sequenced | (repeats ? Flag.retransmission : 0), flow.sourceId);
    events.sequence.set(frame, sequence);
    events.previousAttempt.set(frame, original);
    events.payloadBytes.set(frame, newBytes + (previous === 0 ? 0 : this.supersede(previous, start, end)));
    if (newBytes > 0) model.countFirstCopy(flow, newBytes);
    if (isInferred) {
      events.flags.setBits(frame, Flag.retransmission);
      flow.inferredRetransmissions++;
    }
    if (!isAcknowledged) return;
    events.flags.setBits(frame, Flag.acknowledged);
    events.ackedIn.set(frame, events.ackedIn.get(original) || flow.cumulativeFrame);
  }

  /** Starts on an ACK. `isBare`: it has no other reason to be sent. True if it acknowledges more. */
  coverUpTo(ledger: ByteLedger, sequence: number, isBare: boolean): boolean {
    const { rows, flow } = ledger;
    const cumulative = ledger.position(sequence);
    this.newestCovered = this.endedEpisode = 0;
    this.coversResend = false;
    if (cumulative <= ledger.cumulative) {
      if (isBare && cumulative === ledger.cumulative && cumulative < ledger.seen.highest) {
        ledger.duplicateAcks++;
        ledger.signalFrame = this.model.frame;
      }
      return false;
    }
    const from = ledger.cumulative === -Infinity ? cumulative - LAP : ledger.cumulative;
    const wasSelected = cumulative - from - ledger.acknowledged.add(from, cumulative);
    ledger.selected = Math.max(0, ledger.selected - wasSelected);
    ledger.cumulative = cumulative;
    ledger.duplicateAcks = 0;
    ledger.signalFrame = flow.cumulativeFrame = this.model.frame;
    for (let index = ledger.head; index < rows.length && index < ledger.head + MAX_NEIGHBOURS; index++) {
      if (this.table.start.get(rows[index]) >= cumulative) break;
      this.coverIfWhole(ledger, rows[index]);
      if (index === ledger.head && this.table.end(rows[index]) <= cumulative) ledger.head++;
    }
    return true;
  }

  /** A SACK block. True if it acknowledges more. */
  coverBlock(ledger: ByteLedger, left: number, right: number): boolean {
    const { rows, acknowledged } = ledger;
    const end = ledger.position(right);
    const start = acknowledged.firstMissing(ledger.position(left));
    const added =
      start < ledger.cumulative || end > ledger.seen.highest + LAP ? 0 : acknowledged.add(start, end);
    if (added === 0) return false;
    ledger.selected += added;
    ledger.signalFrame = this.model.frame;
    // The search goes on over what an earlier block covered only so far, so that repeated blocks stay cheap.
    let index = Math.max(ledger.head, ledger.indexAfter(start - 1) - 1);
    for (let idle = 0; index < rows.length && idle < MAX_NEIGHBOURS; index++) {
      if (this.table.start.get(rows[index]) >= end) break;
      if (!this.coverIfWhole(ledger, rows[index])) idle++;
    }
    return true;
  }

  reportDuplicate(ledger: ByteLedger, left: number, right: number): void {
    this.losses.onDuplicateSack(ledger, ledger.position(left), ledger.position(right));
  }

  /** Ends the work on an ACK. Returns the frame that it answers, or 0. */
  finishAck(ledger: ByteLedger): number {
    const { events, model } = this;
    const { flow } = ledger;
    this.countFlight(ledger);
    const answered = this.table.frame.get(this.newestCovered);
    // Karn's rule: an ACK that covers resent bytes may answer either copy.
    if (answered === 0 || this.coversResend) return answered;
    const delayNs = model.timeNs - model.frames.timeNs.get(answered);
    if (!(delayNs >= 0 && delayNs <= MAX_INT)) return answered;
    events.flags.setBits(answered, Flag.sampled);
    events.delayNs.set(answered, delayNs);
    flow.delaySamples++;
    if (delayNs < flow.minToReceiverNs) flow.minToReceiverNs = delayNs;
    if (delayNs > flow.maxToReceiverNs) flow.maxToReceiverNs = delayNs;
    return answered;
  }

  /** Marks a transmission that is resent whole as lost. Returns its bytes, which now count for the resend. */
  private supersede(row: number, start: number, end: number): number {
    const { events, table } = this;
    const frame = table.frame.get(row);
    const isSettled = events.flags.get(frame) & (Flag.acknowledged | Flag.superseded);
    if (isSettled || table.start.get(row) < start || table.end(row) > end) return 0;
    events.flags.setBits(frame, Flag.superseded);
    return events.payloadBytes.get(frame);
  }

  private coverIfWhole(ledger: ByteLedger, row: number): boolean {
    const { events, model, table } = this;
    const { flow } = ledger;
    const frame = table.frame.get(row);
    const flags = events.flags.get(frame);
    const start = table.start.get(row);
    const end = table.end(row);
    if (flags & Flag.acknowledged || ledger.acknowledged.firstMissing(start) < end) return false;
    events.flags.setBits(frame, Flag.acknowledged);
    events.ackedIn.set(frame, model.frame);
    if (flags & Flag.firstCopy) {
      flow.uncovered--;
      if (model.timeNs > flow.lastCoverNs) flow.lastCoverNs = model.timeNs;
    }
    if (row > this.newestCovered) this.newestCovered = row;
    if (ledger.resent !== undefined && ledger.resent.count(start, end) > 0) this.coversResend = true;
    const episode = table.episode.get(row);
    if (episode !== 0) {
      model.episodes.ack.set(episode, model.frame);
      this.endedEpisode ||= episode;
    }
    return true;
  }

  private countFlight({ flow, seen, selected, lowest, cumulative }: ByteLedger): void {
    const bytes = seen.highest - Math.max(lowest, cumulative) - selected;
    flow.bytesInFlight = Math.max(0, Math.min(MAX_INT, bytes));
    if (flow.bytesInFlight > flow.maxBytesInFlight) flow.maxBytesInFlight = flow.bytesInFlight;
  }
}
