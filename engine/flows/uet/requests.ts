import { endByte, fieldOf } from '../../../dissectors/core/layout';
import { PdsType } from '../../../dissectors/uet/codes';
import { isOrderedType, pdsRequest } from '../../../dissectors/uet/pds-request';
import { Flag, withStateType } from '../events';
import type { Flow } from '../flow';
import type { UetParts } from './parts';
import { ROD, RUD, StateType } from './transport';

const WITH_CC_STATE_BYTES = endByte(fieldOf(pdsRequest, 'credit_target'));

/** Handles RUD and ROD requests. The result is true if the packet was one. */
export function requestHandler({ packet, model, tracker, directory, payloads }: UetParts): () => boolean {
  const h = packet.header(pdsRequest);

  function flowOf(psn: number): Flow {
    const { source, destination } = model;
    return h.syn
      ? directory.opening(source, destination, h.spdcid, psn, (psn - h.psn_offset) | 0, h.retx === 1)
      : directory.established(source, destination, h.spdcid, h.dpdcid, psn);
  }

  return function onRequest() {
    if (!h.present) return false;
    const psn = h.psn | 0;
    const flow = flowOf(psn);
    if (flow.dataPackets === 0) flow.delivery = isOrderedType(h.type) ? ROD : RUD;
    const sequence = flow.relative(psn);
    const hasCcState = h.type >= PdsType.rudCc;
    const hasTarget = hasCcState && h.captured >= WITH_CC_STATE_BYTES;
    const flags =
      (h.retx ? Flag.resendFlag : 0) |
      (h.syn ? Flag.opens : 0) |
      (hasTarget ? withStateType(StateType.creditTarget) : 0);
    payloads.record(
      flow,
      sequence,
      psn,
      flags,
      h.nh,
      h.start + (hasCcState ? WITH_CC_STATE_BYTES : pdsRequest.fixedBytes),
    );
    if (hasTarget) model.events.state.set(model.frame, h.credit_target);
    if (h.clear_psn_offset < 0) tracker.noteCleared(flow, (sequence + h.clear_psn_offset) | 0);
    return true;
  };
}
