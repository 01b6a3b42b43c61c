/** The fields of an IOAM trace, under Wireshark's names. */
import { flag, layout, reserved, rest, uint, uint64, valueField, type Layout } from '../../core';
import type { FieldSpec } from '../../core/field';
import { Has } from './trace-type';

const TRACE = 'ipv6.opt.ioam.trace';
const NODE = `${TRACE}.node`;

/** The trace type, which direct export has too. */
export const traceTypeFields = {
  type: uint(24, 'Trace type', { hex: 6 }),
  bit0: flag('Hop limit and node ID', { as: 'type.bit0', at: 'type' }),
  bit1: flag('Interface IDs', { as: 'type.bit1' }),
  bit2: flag('Timestamp seconds', { as: 'type.bit2' }),
  bit3: flag('Timestamp fraction', { as: 'type.bit3' }),
  bit4: flag('Transit delay', { as: 'type.bit4' }),
  bit5: flag('Namespace data', { as: 'type.bit5' }),
  bit6: flag('Queue depth', { as: 'type.bit6' }),
  bit7: flag('Checksum complement', { as: 'type.bit7' }),
  bit8: flag('Hop limit and wide node ID', { as: 'type.bit8' }),
  bit9: flag('Wide interface IDs', { as: 'type.bit9' }),
  bit10: flag('Wide namespace data', { as: 'type.bit10' }),
  bit11: flag('Buffer occupancy', { as: 'type.bit11' }),
  bit22: flag('Opaque snapshot', { as: 'type.bit22', skip: 10 }),
  bit23: flag('Reserved', { as: 'type.rsv' }),
  rsv: reserved(8),
};

export const traceHeader = layout({
  name: TRACE,
  fields: {
    ns: uint(16, 'Namespace'),
    nodelen: uint(5, 'Node length', { unit: 'words' }),
    flags: uint(4, 'Flags', { hex: 4 }),
    overflow: flag('Overflow', { as: 'flag.o', at: 'flags' }),
    loopback: flag('Loopback', { as: 'flag.l' }),
    active: flag('Active', { as: 'flag.a' }),
    spare: flag('Reserved', { as: 'flag.rsv' }),
    remlen: uint(7, 'Remaining length', { unit: 'words' }),
    ...traceTypeFields,
  },
  derived: {
    undef: {
      as: 'type.undef',
      title: 'Undefined bits',
      type: 'boolean',
      after: 'bit11',
      value: (h) => Number((h.type & Has.undefinedWords) !== 0),
    },
  },
});

/** Printed in hexadecimal as in Wireshark, with the number that a reader wants beside it. */
function datum(
  bits: number,
  title: string,
  describe: (value: number) => string | undefined = String,
): FieldSpec {
  return uint(bits, title, {
    hex: bits / 4,
    explain: (value) => (value === 2 ** bits - 1 ? 'not filled in' : describe(value)),
  });
}

const opaque = (title: string): FieldSpec => datum(32, title, () => undefined);
const part = (fields: Layout['specs']): Layout => layout({ name: NODE, fields });
const hlim = uint(8, 'Hop limit');
const describeTransit = (ns: number): string => (ns >= 2 ** 31 ? 'overflowed' : `${ns} ns`);
const undefinedWord = part({ undefined: opaque('Undefined') });

/** What each bit of the trace type adds to a record, in wire order. */
export const recordParts: readonly (readonly [bit: number, part: Layout, bytes: number])[] = [
  [Has.node, part({ hlim, id: datum(24, 'Node ID') }), 4],
  [Has.ports, part({ iif: datum(16, 'Ingress interface'), eif: datum(16, 'Egress interface') }), 4],
  [Has.seconds, part({ tss: datum(32, 'Timestamp seconds') }), 4],
  [Has.fraction, part({ tsf: datum(32, 'Timestamp fraction') }), 4],
  [Has.transit, part({ trdelay: datum(32, 'Transit delay', describeTransit) }), 4],
  [Has.namespaceData, part({ nsdata: opaque('Namespace data') }), 4],
  [Has.queue, part({ qdepth: datum(32, 'Queue depth') }), 4],
  [Has.checksum, part({ csum: opaque('Checksum complement') }), 4],
  [Has.wideNode, part({ hlim }), 8],
  [
    Has.widePorts,
    part({ iif_wide: datum(32, 'Wide ingress interface'), eif_wide: datum(32, 'Wide egress interface') }),
    8,
  ],
  [Has.wideNamespaceData, part({ nsdata_wide: uint64('Wide namespace data', { hex: 16 }) }), 8],
  [Has.buffer, part({ bufoccup: datum(32, 'Buffer occupancy') }), 4],
  ...Array.from({ length: 10 }, (_, i) => [0x800 >> i, undefinedWord, 4] as const),
];

export const snapshot = layout({
  name: `${NODE}.oss`,
  fields: {
    len: uint(8, 'Snapshot length', { unit: 'words' }),
    scid: datum(24, 'Snapshot schema'),
    data: rest('Snapshot data'),
  },
});

const fault = (key: string, title: string): ReturnType<typeof valueField> =>
  valueField(`${TRACE}.${key}`, title, 'none', { severity: 'error' });

export const traceValues = {
  node: valueField(NODE, 'Node record', 'none'),
  /** Its 56 bits fit no layout. */
  wideId: valueField(`${NODE}.id_wide`, 'Wide node ID', 'uint64', { hex: 16 }),
  freeSpace: valueField(`${TRACE}.free_space`, 'Free space', 'bytes'),
  zeroLength: fault('invalid_nodelen', 'The node length is 0, but the trace type asks for data'),
  wrongLength: fault('invalid_type', 'The node length does not match the trace type'),
  wrongRemainder: fault('invalid_remlen', 'The remaining length is larger than the option'),
  partialRecord: fault('partial_record', 'The trace data ends inside a record'),
};
