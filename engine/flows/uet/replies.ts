import { endByte, fieldOf } from '../../../dissectors/core/layout';
import { CcType, NackCode, PdsType, SERVICE_TIME_UNIT_NS } from '../../../dissectors/uet/codes';
import { pdsAck } from '../../../dissectors/uet/pds-ack';
import { pdsNack } from '../../../dissectors/uet/pds-nack';
import { Flag, Kind, withCode, withStateType } from '../events';
import type { ConnectionlessHandler } from './connectionless';
import type { ControlHandler } from './control';
import type { UetParts } from './parts';
import { COUNTER_BITS, StateType } from './transport';

const SACK_END = endByte(fieldOf(pdsAck, 'sack_bitmap'));
const CC_STATE_END = endByte(fieldOf(pdsAck, 'cc_state'));
/** A snapshot length may cut the payload word, which only two codes need. */
const NACK_IDS_END = endByte(fieldOf(pdsNack, 'dpdcid'));

/** The widest window that an ACK can offer: 255 steps of 128 packets. */
const MAX_WINDOW = 255 * 128;

const echoFlags = (m: number, retx: number): number => (m ? Flag.marked : 0) | (retx ? Flag.resendFlag : 0);

/** The result is true if the packet was an ACK. */
export function ackHandler(parts: UetParts, control: ControlHandler): () => boolean {
  const { packet, model, tracker, directory, carrier, ses, trailers } = parts;
  const { events } = model;
  const h = packet.header(pdsAck);

  function stateType(): number {
    if (h.type !== PdsType.ackCc || h.captured < CC_STATE_END) return 0;
    return h.cc_type === CcType.nscc ? StateType.nscc : h.cc_type === CcType.credit ? StateType.credit : 0;
  }

  return function onAck() {
    if (!h.present) return false;
    if (control.takeAckOfReturnControl(h.dpdcid, h.spdcid)) return true;
    const cumulativePsn = h.cack_psn | 0;
    const flow = directory.established(model.destination, model.source, h.dpdcid, h.spdcid, cumulativePsn);
    if (carrier.isCutByTrimming) {
      model.record(flow, Kind.replyControl | Flag.trimmed, carrier.entropy);
      return true;
    }
    trailers.examine(flow, carrier.end);
    const cumulative = flow.relative(cumulativePsn);
    tracker.coverUpTo(flow, cumulative);
    if (h.type !== PdsType.ack && h.captured >= SACK_END) {
      const first = (cumulative + h.sack_psn_offset) | 0;
      tracker.coverBits(flow, first, h.sack_bitmap_low);
      tracker.coverBits(flow, (first + 32) | 0, h.sack_bitmap_high);
    }
    const state = stateType();
    const flags =
      Kind.ack | echoFlags(h.m, h.retx) | withStateType(state) | (ses.reportsFailure(h.nh) ? Flag.failed : 0);
    const serviceNs = state === StateType.nscc ? h.service_time * SERVICE_TIME_UNIT_NS : 0;
    if (h.p) model.record(flow, flags, carrier.entropy);
    else tracker.acknowledge(flow, (cumulative + h.ack_psn_offset) | 0, flags, carrier.entropy, serviceNs);
    events.cumulative.set(model.frame, cumulative);
    if (state !== 0) {
      events.state.set(
        model.frame,
        state === StateType.nscc ? (h.rcv_cwnd_pend << COUNTER_BITS) | h.rcvd_bytes : h.credit,
      );
      events.moreState.set(model.frame, h.ooo_count);
    }
    return true;
  };
}

function trimFlags(code: number): number {
  if (code === NackCode.trimmedLastHop) return Flag.trimmed | Flag.lastHop;
  return code === NackCode.trimmed ? Flag.trimmed : 0;
}

/** The result is true if the packet was a NACK. */
export function nackHandler(parts: UetParts, connectionless: ConnectionlessHandler): () => boolean {
  const { packet, model, tracker, directory, carrier, trailers } = parts;
  const h = packet.header(pdsNack);

  return function onNack() {
    if (h.captured < NACK_IDS_END) return false;
    const psn = h.psn | 0;
    const flags = Kind.nack | echoFlags(h.m, h.retx) | withCode(h.code) | trimFlags(h.code);
    if (h.nt) {
      connectionless.onRudiNack(psn, flags);
      return true;
    }
    const demandsNewStart = h.code === NackCode.newStartPsn && h.present;
    const renumbered =
      demandsNewStart && directory.renumberedTo(model.destination, model.source, h.dpdcid, h.payload | 0);
    if (renumbered) {
      // It names a PSN of the old numbering, and the sender has already acted on an earlier one.
      model.record(renumbered, flags, carrier.entropy);
      return true;
    }
    const flow = directory.established(model.destination, model.source, h.dpdcid, h.spdcid, psn);
    trailers.examine(flow, carrier.end);
    const sequence = flow.relative(psn);
    const gap = h.code === NackCode.outOfOrder && h.present ? (psn - h.payload) | 0 : 0;
    // A close that is repeated after the PDC is gone draws a NACK, and nothing was lost.
    if (flow.closed && !(flags & Flag.trimmed)) model.record(flow, flags, carrier.entropy);
    else if (gap > 0 && gap <= MAX_WINDOW)
      tracker.refuseEarly(flow, sequence, psn, gap, flags, carrier.entropy);
    else tracker.refuse(flow, sequence, psn, flags, carrier.entropy);
    if (demandsNewStart) directory.expectRenumbering(flow, h.payload | 0);
    return true;
  };
}
