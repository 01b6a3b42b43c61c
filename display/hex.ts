export const BYTES_PER_LINE = 16;

export const printableCharacter = (byte: number): string =>
  byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '.';

/** With as many digits as the last offset of the buffer needs, and at least four. */
export const formatOffset = (offset: number, bufferBytes: number): string =>
  offset.toString(16).padStart(Math.max(4, (bufferBytes - 1).toString(16).length), '0');
