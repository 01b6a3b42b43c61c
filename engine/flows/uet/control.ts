import { endByte, fieldOf } from '../../../dissectors/core/layout';
import { ControlType } from '../../../dissectors/uet/codes';
import { pdsControl, takesPsn } from '../../../dissectors/uet/pds-control';
import { Flag, Kind, withCode, withStateType } from '../events';
import type { Flow } from '../flow';
import type { UetParts } from './parts';
import { ACK_OF_CONTROL, StateType } from './transport';

const IDS_END = endByte(fieldOf(pdsControl, 'dpdcid'));

export interface ControlHandler {
  /** True if the packet was a control packet. */
  onPacket(): boolean;
  /** Records the current ACK if it answers a control packet that was counted to the opposite flow. */
  takeAckOfReturnControl(senderPdc: number, receiverPdc: number): boolean;
}

/**
 * A PDC's target may send numbered control packets, such as a Close Request, and no data. That PSN
 * space is no flow of its own: its packets and their ACKs belong to the flow that they are about.
 */
export function controlHandler({ packet, model, tracker, directory, carrier }: UetParts): ControlHandler {
  const h = packet.header(pdsControl);
  const flowsWithReturnControl = new Set<Flow>();

  function onNumbered(flags: number): void {
    const { source, destination } = model;
    const psn = h.psn | 0;
    const own = directory.current(source, destination, h.spdcid);
    const answered =
      h.syn || own?.destinationId === h.dpdcid
        ? undefined
        : directory.opposite(source, destination, h.spdcid, h.dpdcid);
    if (answered) {
      flowsWithReturnControl.add(answered);
      return model.record(answered, Kind.replyControl | flags, carrier.entropy);
    }
    const flow = h.syn
      ? directory.opening(source, destination, h.spdcid, psn, (psn - h.psn_offset) | 0, h.retx === 1)
      : directory.established(source, destination, h.spdcid, h.dpdcid, psn);
    flags |= Kind.control | (h.retx ? Flag.resendFlag : 0) | (h.syn ? Flag.opens : 0);
    if (h.ctl_type === ControlType.closeCommand) flags |= Flag.closes;
    tracker.transmit(flow, flow.relative(psn), psn, flags, carrier.entropy, 0);
  }

  function onUnnumbered(flags: number): void {
    const { source, destination } = model;
    const peerPdc = h.syn ? 0 : h.dpdcid;
    const isCredit = h.ctl_type === ControlType.credit;
    const fromReceiver = !h.syn && (isCredit || h.ctl_type === ControlType.clearRequest);
    const flow = fromReceiver
      ? directory.unnumbered(destination, source, peerPdc, h.spdcid)
      : directory.unnumbered(source, destination, h.spdcid, peerPdc);
    if (h.present && (isCredit || h.ctl_type === ControlType.creditRequest)) {
      flags |= withStateType(isCredit ? StateType.credit : StateType.creditTarget);
      model.events.state.set(model.frame, isCredit ? h.credit : h.credit_target);
    }
    model.record(flow, (fromReceiver ? Kind.replyControl : Kind.control) | flags, carrier.entropy);
  }

  return {
    onPacket() {
      if (h.captured < IDS_END) return false;
      if (takesPsn(h.ctl_type)) onNumbered(withCode(h.ctl_type));
      else onUnnumbered(withCode(h.ctl_type));
      return true;
    },
    takeAckOfReturnControl(senderPdc, receiverPdc) {
      if (flowsWithReturnControl.size === 0) return false;
      const { source, destination } = model;
      if (directory.current(destination, source, senderPdc)?.destinationId === receiverPdc) return false;
      const flow = directory.opposite(destination, source, senderPdc, receiverPdc);
      if (!flow || !flowsWithReturnControl.has(flow)) return false;
      model.record(flow, Kind.control | withCode(ACK_OF_CONTROL), carrier.entropy);
      return true;
    },
  };
}
