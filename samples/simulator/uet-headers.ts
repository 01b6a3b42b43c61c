import { encode } from '../../dissectors/core/encode';
import {
  BYTE_COUNTER_UNIT,
  CcType,
  ControlType,
  NackCode,
  NextHeader,
  Opcode,
  PdsType,
  SERVICE_TIME_UNIT_NS,
} from '../../dissectors/uet/codes';
import { pdsAck } from '../../dissectors/uet/pds-ack';
import { pdsControl } from '../../dissectors/uet/pds-control';
import { pdsNack } from '../../dissectors/uet/pds-nack';
import { pdsRequest } from '../../dissectors/uet/pds-request';
import { sesStandardRequest } from '../../dissectors/uet/ses-request';
import { sliceOf } from './messages';
import type { AckPacket, DataPacket, SimPacket } from './packet';
import type { TransportSpec } from './scenario';

/** Few enough that ids are reused within a transfer. */
const MESSAGE_IDS = 256;
const JOB_ID = 42;
const MEMORY_KEY = 0x5eed_0001n;
/** The widest window that an ACK can offer. */
const MAX_PSN_RANGE = 255;

const bit = (value: unknown): number => (value ? 1 : 0);
const creditUnits = (packets: number, spec: TransportSpec): number =>
  (packets * spec.mtu) / BYTE_COUNTER_UNIT;

function writeData(packet: DataPacket, spec: TransportSpec, bytes: Uint8Array, start: number): number {
  const { connection, index } = packet;
  const slice = sliceOf(index, connection.bytes, spec);
  const request = {
    type: spec.control === 'credit' ? PdsType.rudCc : PdsType.rud,
    nh: NextHeader.standardRequest,
    retx: bit(packet.replaces),
    syn: bit(packet.syn),
    clear_psn_offset: Math.max(-32768, packet.cleared - index),
    psn: connection.startPsn + index,
    spdcid: connection.senderPdc,
    dpdcid: connection.receiverPdc,
    psn_offset: index,
    credit_target: creditUnits(packet.wantedPackets, spec),
  };
  const write = {
    opcode: Opcode.write,
    rel: 1,
    som: bit(slice.offset === 0),
    eom: bit(slice.offset + slice.payloadBytes === slice.messageBytes),
    message_id: 1 + (slice.message % MESSAGE_IDS),
    job_id: JOB_ID,
    buffer_offset: BigInt(slice.message * spec.messageBytes),
    initiator: connection.from,
    mem_key_match_bits: MEMORY_KEY,
    payload_length: slice.payloadBytes,
    message_offset: slice.offset,
    request_length: slice.messageBytes,
  };
  return encode(sesStandardRequest, write, bytes, encode(pdsRequest, request, bytes, start));
}

function writeAck(ack: AckPacket, spec: TransportSpec, bytes: Uint8Array, start: number): number {
  const { connection, answers, cumulative, selected } = ack;
  const sackBase = selected[0] ?? cumulative;
  const values = {
    type: PdsType.ackCc,
    m: bit(answers?.marked),
    retx: bit(answers?.replaces),
    ack_psn_offset: (answers?.index ?? cumulative) - cumulative,
    cack_psn: connection.startPsn + cumulative,
    spdcid: connection.receiverPdc,
    dpdcid: connection.senderPdc,
    cc_type: spec.control === 'credit' ? CcType.credit : CcType.nscc,
    mpr: MAX_PSN_RANGE,
    sack_psn_offset: sackBase - cumulative,
    sack_bitmap: selected.reduce((bits, index) => bits | (1n << BigInt(index - sackBase)), 0n),
    service_time: Math.floor(ack.serviceNs / SERVICE_TIME_UNIT_NS),
    rcvd_bytes: Math.ceil(ack.receivedBytes / BYTE_COUNTER_UNIT),
    credit: creditUnits(ack.grantedPackets, spec),
    ooo_count: ack.heldPackets,
  };
  return encode(pdsAck, values, bytes, start);
}

/** Writes a packet's PDS and SES headers into zeroed bytes, and returns where they end. */
export function writeUetHeaders(
  packet: SimPacket,
  spec: TransportSpec,
  bytes: Uint8Array,
  start: number,
): number {
  const { senderPdc, receiverPdc, startPsn, packets } = packet.connection;
  const backwards = { spdcid: receiverPdc, dpdcid: senderPdc };
  switch (packet.kind) {
    case 'data':
      return writeData(packet, spec, bytes, start);
    case 'ack':
      return writeAck(packet, spec, bytes, start);
    case 'nack': {
      const { trimmed, replaces, index } = packet.answers;
      const code = trimmed === 'last-hop' ? NackCode.trimmedLastHop : NackCode.trimmed;
      return encode(
        pdsNack,
        { type: PdsType.nack, retx: bit(replaces), code, psn: startPsn + index, ...backwards },
        bytes,
        start,
      );
    }
    case 'credit': {
      const credit = creditUnits(packet.grantedPackets, spec);
      return encode(
        pdsControl,
        { type: PdsType.control, ctl_type: ControlType.credit, credit, ...backwards },
        bytes,
        start,
      );
    }
    default: {
      const close = {
        ctl_type: ControlType.closeCommand,
        ar: 1,
        psn: startPsn + packets,
        spdcid: senderPdc,
        dpdcid: receiverPdc,
      };
      return encode(pdsControl, { type: PdsType.control, ...close }, bytes, start);
    }
  }
}
