import type { FieldInfo } from '../../dissectors/core/field';
import { generatedNode, type TreeNode } from '../../dissectors/core/node';

const part = (
  key: string,
  title: string,
  bits: number,
  more?: Partial<FieldInfo>,
): FieldInfo & { bits: number } => ({
  name: `frame.packet_flags_${key}`,
  title,
  type: bits === 1 ? 'boolean' : 'uint',
  bits,
  ...more,
});

/** The parts of a pcapng packet's flags word, from its lowest bit up. Bits 16 to 23 have no name. */
export const packetFlagFields = [
  part('direction', 'Direction', 2, { hex: 8, names: { 0: 'Unknown', 1: 'Inbound', 2: 'Outbound' } }),
  part('reception_type', 'Reception', 3, {
    names: { 0: 'Not specified', 1: 'Unicast', 2: 'Multicast', 3: 'Broadcast', 4: 'Promiscuous' },
  }),
  part('fcs_length', 'Frame check sequence', 4, { unit: 'bytes' }),
  part('reserved', 'Reserved', 7),
  part('crc_error', 'CRC error', 1),
  part('packet_too_error', 'Too long', 1),
  part('packet_too_short_error', 'Too short', 1),
  part('wrong_inter_frame_gap_error', 'Wrong gap between frames', 1),
  part('unaligned_frame_error', 'Not aligned', 1),
  part('start_frame_delimiter_error', 'Start delimiter error', 1),
  part('preamble_error', 'Preamble error', 1),
  part('symbol_error', 'Symbol error', 1),
];

const FIRST_ERROR_BIT = 24;

export function packetFlagNodes(flags: number): TreeNode[] {
  let bit = 0;
  return packetFlagFields.map((field) => {
    if (field.type === 'boolean') bit = Math.max(bit, FIRST_ERROR_BIT);
    const value = (flags >>> bit) & ((1 << field.bits) - 1);
    bit += field.bits;
    return generatedNode(field, value, { generated: false });
  });
}
