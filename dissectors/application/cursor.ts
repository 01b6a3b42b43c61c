/** Reads messages whose fields have no fixed places. It serves the tree and the Info line, never indexing. */
import type { FieldInfo, FieldValue, Header, Layout, Packet, PartSink } from '../core';
import { formatIpv4, formatIpv6, formatMac } from '../core/addresses';
import type { FieldDisplay, FieldSpec, FieldType } from '../core/field';
import type { FieldSpecs } from '../core/layout';
import { treeFields } from '../core/tree';

/** `bits` is 0 for a field whose size the reader gives. */
export type SizedField = FieldInfo & { readonly bits: number };

/** Names each field `prefix.key`, unless it has a name of its own. */
export function namedFields<Key extends string>(
  prefix: string,
  specs: Readonly<Record<Key, FieldSpec>>,
): Readonly<Record<Key, SizedField>> {
  const entries = Object.entries<FieldSpec>(specs);
  return Object.fromEntries(
    entries.map(([key, spec]) => [key, { name: `${prefix}.${key}`, ...spec }]),
  ) as Record<Key, SizedField>;
}

export function unsized(type: FieldType, title: string, display?: FieldDisplay): FieldSpec {
  return { ...display, type, title, bits: 0 };
}

export const text = (title: string): FieldSpec => unsized('string', title);
/** A field that only holds others. */
export const group = (title: string): FieldSpec => unsized('none', title);

const ASCII = new TextDecoder('latin1');

/** Bytes that are not ASCII become U+FFFD. The text ends at a zero byte. */
export function asciiOf(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return ASCII.decode(end < 0 ? bytes : bytes.subarray(0, end)).replace(/[\u0080-\uffff]/g, '\ufffd');
}

/** Thrown on a read past the end of what holds it. It is no `Error`, so that no stack is gathered. */
const CUT = Symbol('the bytes were not captured');
const MALFORMED = Symbol('a length or pointer is impossible');

const NO_TREE: PartSink = {
  add() {},
  addTrailer() {},
  value() {},
  generated() {},
  branch: () => NO_TREE,
};

export class Cursor {
  readonly bytes: Uint8Array;

  /** `end` is where these bytes are said to end, and `limit` where the captured ones do. */
  constructor(
    readonly packet: Packet,
    public at: number,
    readonly end: number,
    readonly limit: number,
    readonly sink: PartSink = NO_TREE,
  ) {
    this.bytes = packet.bytes;
  }

  get left(): number {
    return this.end - this.at;
  }

  fail(): never {
    throw MALFORMED;
  }

  /** Makes sure that this many bytes can be read. */
  need(count: number): void {
    if (count < 0 || count > this.left) this.fail();
    if (this.at + count > this.limit) throw CUT;
  }

  /** Returns where the bytes began. */
  skip(count: number): number {
    this.need(count);
    return (this.at += count) - count;
  }

  /** A big-endian number of up to 6 bytes, which stays unread. */
  peek(count: number, offset = 0): number {
    this.need(offset + count);
    let value = 0;
    for (let index = 0; index < count; index++) value = value * 256 + this.bytes[this.at + offset + index];
    return value;
  }

  /** Lists a value for the next `count` bytes, and passes over them. */
  put<T extends FieldValue>(field: FieldInfo, value: T, count: number, label?: string): T {
    this.sink.value(field, value, this.skip(count), count, label);
    return value;
  }

  number(field: SizedField, count = field.bits / 8): number {
    return this.put(field, field.type === 'int' ? this.peek(count) | 0 : this.peek(count), count);
  }

  /** Reads any field by its type, and returns it as text. One with no size takes all that is left. */
  read(field: SizedField, count = field.bits / 8 || this.left): string {
    this.need(count);
    const { bytes, at } = this;
    const format = ADDRESS_FORMATS[field.type];
    if (format) return this.put(field, format(bytes, at), count);
    if (field.type === 'string') return this.put(field, asciiOf(bytes.subarray(at, at + count)), count);
    if (field.type !== 'bytes') return String(this.number(field, count));
    if (count > 0) this.put(field, bytes.subarray(at, at + count), count);
    return '';
  }

  /** Reads the field again and again until nothing is left. */
  readAll(field: SizedField): string[] {
    const values: string[] = [];
    while (this.left > 0) values.push(this.read(field));
    return values;
  }

  /** Lists a run of fixed fields. The view is valid until that layout is next used. */
  part<F extends FieldSpecs>(layout: Layout<F>): Header<F> {
    if (layout.fixedBytes > this.left) this.fail();
    this.sink.add(layout, this.at);
    const start = this.skip(layout.fixedBytes);
    return this.packet.headerAt(layout, start, this.at, this.limit);
  }

  /** A cursor over the next `count` bytes, which this one passes over. With a field, it lists beneath that. */
  take(count: number, field?: FieldInfo, label?: string, value?: FieldValue): Cursor {
    if (count < 0 || count > this.left) this.fail();
    if (count > 0) this.need(1);
    const start = this.at;
    this.at += count;
    const sink = field
      ? this.sink.branch(field, value, Math.min(start, this.limit), count, label)
      : this.sink;
    return new Cursor(this.packet, start, this.at, this.limit, sink);
  }

  /** A cursor over the same bytes that lists nothing. */
  silent(at = this.at): Cursor {
    return new Cursor(this.packet, at, this.end, this.limit);
  }
}

const ADDRESS_FORMATS: Partial<Record<FieldType, (bytes: Uint8Array, at: number) => string>> = {
  ipv4: formatIpv4,
  ipv6: formatIpv6,
  ether: formatMac,
};

/** Lists one message, and adds words for the Info line as it goes, so that a cut message keeps them. */
export type MessageReader = (cursor: Cursor, info: string[]) => void;

/** Returns the Info text. `cut` is the field that marks a message whose end was not captured. */
export function readMessage(cursor: Cursor, read: MessageReader, cut: FieldInfo): string {
  const info: string[] = [];
  try {
    read(cursor, info);
  } catch (error) {
    if (error !== CUT && error !== MALFORMED) throw error;
    const problem = error === CUT ? cut : treeFields.malformed;
    cursor.sink.generated(problem);
    info.push(`[${problem.title}]`);
  }
  return info.join(' ');
}

/** What a reader returns, or undefined if the bytes run out first. For labels that precede their fields. */
export function preview<T>(cursor: Cursor, read: (cursor: Cursor) => T): T | undefined {
  try {
    return read(cursor.silent());
  } catch (error) {
    if (error !== CUT && error !== MALFORMED) throw error;
    return undefined;
  }
}
