import { applies, endByte, isNumeric, type FieldSpecs, type Layout, type PlacedField } from './layout';

/** Numbers as they read; 64-bit fields as BigInt; addresses and byte strings as their bytes. */
export type EncodedValues<F extends FieldSpecs> = {
  readonly [K in keyof F]?: F[K]['type'] extends 'uint' | 'int' | 'boolean'
    ? number
    : F[K]['type'] extends 'uint64'
      ? bigint
      : Uint8Array;
};

function writeNumber(field: PlacedField, value: number, target: Uint8Array, start: number): void {
  const last = endByte(field) - 1;
  const bitsAfter = (last + 1) * 8 - field.bitOffset - field.bits;
  let word = ((value / (field.scale ?? 1)) & (0xffffffff >>> (32 - field.bits))) << bitsAfter;
  for (let at = last; at >= field.bitOffset >> 3; at--, word >>>= 8) target[start + at] |= word;
}

/** Writes a header into zeroed bytes and returns where it ends. Fields left out stay zero. */
export function encode<F extends FieldSpecs>(
  layout: Layout<F>,
  values: EncodedValues<NoInfer<F>>,
  target: Uint8Array,
  start: number,
): number {
  const given = values as Readonly<Record<string, number | bigint | Uint8Array | undefined>>;
  const valueOf = (key: string): number => Number(given[key] ?? 0);
  let size = layout.fixedBytes;
  for (const field of layout.fields) {
    const value = given[field.key];
    if ((value === undefined && endByte(field) <= size) || !applies(field, valueOf)) continue;
    size = Math.max(size, endByte(field));
    const at = field.bitOffset >> 3;
    if (typeof value === 'number' && isNumeric(field)) writeNumber(field, value, target, start);
    else if (typeof value === 'bigint') {
      new DataView(target.buffer, target.byteOffset).setBigUint64(start + at, value);
    } else if (value instanceof Uint8Array) {
      target.set(value, start + at);
      size = Math.max(size, at + value.length);
    }
  }
  return start + size;
}
