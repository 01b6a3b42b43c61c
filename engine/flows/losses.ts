import { Cause, type EpisodeTable } from './episodes';
import { Flag, type EventTable } from './events';
import type { Flow } from './flow';
import { bitOf, PAGE_BITS, type Ledger } from './ledger';
import type { FlowModel } from './model';

/** A resend with no NACK, sooner than this many round trips, was not a timer's doing. */
const SACK_HOLE_ROUND_TRIPS = 2;
/** Only the least round trip to the sender is known, so allow for queueing on top of it. */
const QUEUEING_ALLOWANCE = 2;

const causeOfTrim = (flags: number): Cause => (flags & Flag.lastHop ? Cause.trimLastHop : Cause.trim);

/** Links the steps of each loss, whichever of them this capture point sees, into an episode. */
export class LossLinker {
  private readonly events: EventTable;
  private readonly episodes: EpisodeTable;

  constructor(
    private readonly model: FlowModel,
    private readonly ledger: Ledger,
  ) {
    this.events = model.events;
    this.episodes = model.episodes;
  }

  onTrim(flow: Flow, sequence: number, wireSequence: number, flags: number, previous: number): void {
    const { events, episodes, model } = this;
    const episode = this.open(flow, sequence, wireSequence, causeOfTrim(flags));
    episodes.trim.set(episode, model.frame);
    // A capture from both sides of the trimming switch holds the packet whole, then its stub.
    const sameTransmission =
      previous !== 0 &&
      events.entropy.get(previous) === events.entropy.get(model.frame) &&
      (events.flags.get(previous) & (Flag.trimmed | Flag.nacked | Flag.resendFlag)) ===
        (flags & Flag.resendFlag);
    if (sameTransmission) episodes.original.set(episode, previous);
  }

  onNack(flow: Flow, sequence: number, wireSequence: number, flags: number, attempt: number): void {
    const { episodes } = this;
    const cause = flags & Flag.trimmed ? causeOfTrim(flags) : Cause.nak;
    let episode = attempt && episodes.ofLostAttempt(flow, sequence, attempt);
    if (episode === 0 || episodes.nack.get(episode) !== 0) {
      episode = this.open(flow, sequence, wireSequence, cause);
      episodes.original.set(episode, attempt);
    }
    episodes.cause.set(episode, cause);
    episodes.nack.set(episode, this.model.frame);
  }

  /** A go-back-N receiver NACKs every packet after a gap, but the gap is one loss. */
  onGapNack(flow: Flow, missing: number, wireMissing: number, refusedAttempt: number): void {
    const { episodes, ledger } = this;
    const latest = episodes.latestOf(flow, missing);
    if (latest !== 0) {
      const resent = episodes.retransmission.get(latest);
      if (resent === 0 && episodes.nack.get(latest) === 0) episodes.nack.set(latest, this.model.frame);
      if (resent === 0 || refusedAttempt < resent) return;
    }
    const episode = this.open(flow, missing, wireMissing, Cause.nak);
    episodes.nack.set(episode, this.model.frame);
    episodes.original.set(episode, ledger.latestAttempt(ledger.find(flow, missing >> PAGE_BITS), missing));
  }

  onResend(flow: Flow, sequence: number, wireSequence: number, flags: number, previous: number): void {
    const { episodes, model } = this;
    const continuesRewind = flow.rewindEpisode !== 0 && sequence > flow.lastSentSequence;
    let episode = episodes.latestOf(flow, sequence);
    if (episode === 0 || episodes.retransmission.get(episode) !== 0) {
      if (continuesRewind) return episodes.resentPackets.add(flow.rewindEpisode, 1);
      // With no flag and no sign of loss, a repeat may be a copy made by the capture.
      if (!(flags & Flag.resendFlag)) return;
      episode = this.open(
        flow,
        sequence,
        wireSequence,
        this.causeOfSilentLoss(flow, sequence, flags, previous),
      );
      episodes.original.set(episode, previous);
    }
    episodes.retransmission.set(episode, model.frame);
    episodes.resentPackets.add(episode, 1);
    if (flow.delivery.goesBackN) flow.rewindEpisode = episode;
    const nack = episodes.nack.get(episode);
    const waitNs = nack === 0 ? NaN : model.timeNs - model.frames.timeNs.get(nack);
    if (waitNs >= 0 && waitNs < flow.minToSenderNs) flow.minToSenderNs = waitNs;
  }

  private causeOfSilentLoss(flow: Flow, sequence: number, flags: number, previous: number): Cause {
    if (flags & Flag.acknowledged) return Cause.spurious;
    const { events, ledger, model } = this;
    const next = ledger.latestAttempt(ledger.find(flow, (sequence + 1) >> PAGE_BITS), sequence + 1);
    if (next === 0 || !(events.flags.get(next) & Flag.acknowledged)) return Cause.timeout;
    // Past the loss the original is not seen, but the packet after it left at about the same time.
    if (previous === 0 && events.flags.get(next) & Flag.retransmission) return Cause.timeout;
    const waitNs = model.timeNs - model.frames.timeNs.get(previous || next);
    const toSenderNs = flow.minToSenderNs === Infinity ? 0 : flow.minToSenderNs;
    const roundTripNs = flow.maxToReceiverNs + QUEUEING_ALLOWANCE * toSenderNs;
    return waitNs <= SACK_HOLE_ROUND_TRIPS * roundTripNs ? Cause.sackHole : Cause.timeout;
  }

  private open(flow: Flow, sequence: number, wireSequence: number, cause: Cause): number {
    const { ledger } = this;
    const page = ledger.open(flow, sequence);
    ledger.hasEpisode.setBits(page, bitOf(sequence));
    // The loss of a packet that never passed here still ends with an ACK that does.
    if (ledger.latestAttempt(page, sequence) === 0 && sequence > flow.cumulativeSequence) {
      ledger.pending.setBits(page, bitOf(sequence));
    }
    return this.episodes.open(flow, sequence, wireSequence, cause);
  }
}
