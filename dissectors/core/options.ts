import type { Layout } from './layout';
import type { PartSink } from './protocol';

/** A list of options that each begin with a type byte and a length byte, as in IPv4, IPv6 and TCP. */
export interface OptionList {
  /** Options that are a type byte alone. */
  readonly singleByte: Readonly<Record<number, Layout>>;
  readonly known: Readonly<Record<number, Layout>>;
  readonly unknown: Layout;
  /** The option after which the rest is padding. */
  readonly last?: Layout;
  /** Bytes of an option that its length byte does not count. */
  readonly uncountedBytes: number;
  /** Adds what is repeated inside an option. */
  listInside?(option: Layout, start: number, end: number, sink: PartSink, bytes: Uint8Array): void;
}

export const layoutsOf = (list: OptionList): Layout[] => [
  ...Object.values(list.singleByte),
  ...Object.values(list.known),
  list.unknown,
];

export function listOptions(
  list: OptionList,
  bytes: Uint8Array,
  start: number,
  end: number,
  sink: PartSink,
): void {
  for (let at = start; at < end;) {
    const single = list.singleByte[bytes[at]];
    const declared = single ? 1 : at + 1 < end ? bytes[at + 1] + list.uncountedBytes : 0;
    // After an impossible length there is no telling where the next option starts.
    if (!single && declared < 2) return sink.add(list.unknown, at, end - at);
    const option = single ?? list.known[bytes[at]] ?? list.unknown;
    const length = Math.min(declared, end - at);
    sink.add(option, at, length);
    list.listInside?.(option, at, at + length, sink, bytes);
    if (option === list.last) return;
    at += length;
  }
}
