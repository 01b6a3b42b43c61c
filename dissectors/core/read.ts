import { formatIpv4, formatIpv6, formatMac } from './addresses';
import type { FieldValue } from './field';
import { endByte, type PlacedField } from './layout';

export const readUint16 = (bytes: Uint8Array, at: number): number => (bytes[at] << 8) | bytes[at + 1];

/** Big-endian and signed, so that the result is never a heap number. */
export const readWord = (bytes: Uint8Array, at: number): number =>
  (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];

/** The bits of a field of up to 32 bits, before sign and scale. */
export function readBits(field: PlacedField, bytes: Uint8Array, headerStart: number): number {
  let word = 0;
  for (let at = field.bitOffset >> 3; at < endByte(field); at++) word = word * 256 + bytes[headerStart + at];
  const bitsAfter = endByte(field) * 8 - field.bitOffset - field.bits;
  return Math.floor(word / 2 ** bitsAfter) % 2 ** field.bits;
}

/** Reads a field by interpreting its declaration. The generated views must agree with this. */
export function readField(field: PlacedField, bytes: Uint8Array, start: number, end: number): FieldValue {
  const at = start + (field.bitOffset >> 3);
  switch (field.type) {
    case 'uint64':
      return (BigInt(readWord(bytes, at) >>> 0) << 32n) | BigInt(readWord(bytes, at + 4) >>> 0);
    case 'ether':
      return formatMac(bytes, at);
    case 'ipv4':
      return formatIpv4(bytes, at);
    case 'ipv6':
      return formatIpv6(bytes, at);
    case 'bytes':
      return bytes.subarray(at, field.bits === 0 ? end : at + field.bits / 8);
    default: {
      const raw = readBits(field, bytes, start);
      const negative = field.type === 'int' && raw >= 2 ** (field.bits - 1);
      return (negative ? raw - 2 ** field.bits : raw) * (field.scale ?? 1);
    }
  }
}

const utf8 = new TextDecoder();

/** UTF-8 text, which ends at the first zero byte if there is one. */
export function readText(bytes: Uint8Array, start: number, end: number): string {
  const text = bytes.subarray(start, Math.max(start, end));
  const zeroAt = text.indexOf(0);
  return utf8.decode(zeroAt < 0 ? text : text.subarray(0, zeroAt));
}
