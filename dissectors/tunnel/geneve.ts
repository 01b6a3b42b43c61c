import {
  asDestination,
  flag,
  layout,
  protocol,
  readUint16,
  reserved,
  rest,
  uint,
  valueField,
  type Header,
} from '../core';
import { describeEtherType } from '../link/ether-types';
import { etherTypeNames } from '../link/names';
import { etherType, udpPort } from '../tables';
import {
  describeIntOption,
  intOptionParts,
  listIntOption,
  readIntOption,
} from '../telemetry/inserted/int/geneve';
import { stackValues } from '../telemetry/inserted/int/tree';

const FIXED_BYTES = 8;
const OPTION_HEAD_BYTES = 4;

const options = valueField('geneve.options', 'Options', 'bytes');
/** Wireshark has one name for the length of all options and for the length of each, with its head. */
const optionLength = { name: 'geneve.option.length', unit: 'bytes' };

const option = layout({
  name: 'geneve.option',
  title: 'Option',
  type: 'bytes',
  fields: {
    option_class: uint(16, 'Class', { as: 'class', hex: 4 }),
    type: uint(8, 'Type', { hex: 2 }),
    critical: flag('Critical', { as: 'type.critical', at: 'type' }),
    words: uint(5, 'Words of data', { skip: 10 }),
    data: rest('Data', { as: 'unknown.data' }),
  },
  derived: {
    length: {
      ...optionLength,
      title: 'Length',
      after: 'words',
      value: (h) => OPTION_HEAD_BYTES + h.words * 4,
    },
  },
  heading: (h) => `Class: 0x${h.option_class.toString(16).padStart(4, '0')}, Type: ${h.type}`,
});

const optionEnd = (bytes: Uint8Array, at: number): number =>
  at + OPTION_HEAD_BYTES + (bytes[at + 3] & 0x1f) * 4;

const INT_CLASS = 0x0103;

/** Where the INT option starts, or -1. */
function intOptionAt(h: Header & { options_length: number }, bytes: Uint8Array): number {
  const end = h.start + FIXED_BYTES + h.options_length;
  for (let at = h.start + FIXED_BYTES; at + OPTION_HEAD_BYTES <= h.payloadStart; at = optionEnd(bytes, at))
    if (readUint16(bytes, at) === INT_CLASS && optionEnd(bytes, at) <= end) return at;
  return -1;
}

export const geneve = protocol({
  name: 'geneve',
  title: 'Generic Network Virtualization Encapsulation',
  column: 'Geneve',
  spec: 'RFC 8926',
  on: [asDestination(udpPort.claim(6081))],
  fields: {
    version: uint(2, 'Version'),
    options_length: uint(6, 'Length of options', { ...optionLength, scale: 4 }),
    flags: uint(8, 'Flags', { hex: 2 }),
    oam: flag('Control message', { as: 'flags.oam', at: 'flags' }),
    critical: flag('Has critical options', { as: 'flags.critical' }),
    proto_type: uint(16, 'Protocol type', { hex: 4, names: etherTypeNames, skip: 6 }),
    vni: uint(24, 'Network identifier', { hex: 6 }),
    reserved: reserved(8, { hex: 2 }),
  },
  length: (h) => FIXED_BYTES + h.options_length,
  next: (h) => etherType.lookup(h.proto_type),
  heading: (h) => `VNI: ${h.vni}`,
  summary: (h, packet) =>
    `VNI: ${h.vni}, Encapsulated ${describeEtherType(h.proto_type)}` +
    describeIntOption(packet, intOptionAt(h, packet.bytes), h.limit),
  readTraces: (h, packet, traces) => readIntOption(packet, intOptionAt(h, packet.bytes), h.limit, traces),
  parts: [option, ...intOptionParts],
  values: [options, ...stackValues],
  listParts(h, packet, sink) {
    const { bytes } = packet;
    const [start, end] = [h.start + FIXED_BYTES, h.payloadStart];
    if (start >= end) return;
    const inside = sink.branch(options, bytes.subarray(start, end), start, end - start);
    for (let at = start; at + OPTION_HEAD_BYTES <= end;) {
      const length = Math.min(optionEnd(bytes, at), end) - at;
      inside.add(option, at, length);
      at += length;
    }
    listIntOption(packet, intOptionAt(h, bytes), h.limit, sink);
  },
});
