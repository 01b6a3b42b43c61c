import { flag, layout, uint, valueField, type PartSink } from '../core';

export const optionType = {
  type: uint(8, 'Type', { hex: 2 }),
  action: uint(2, 'If unknown', {
    as: 'type.action',
    at: 'type',
    names: { 0: 'Skip', 1: 'Discard', 2: 'Discard and report', 3: 'Discard and report unless multicast' },
  }),
  change: flag('May change on the way', { as: 'type.change' }),
  low_bits: uint(5, 'Number', { as: 'type.rest', hex: 2 }),
};

export const optionHead = layout({
  name: 'ipv6.opt',
  fields: { ...optionType, length: uint(8, 'Length', { unit: 'bytes' }) },
});

export const optionField = valueField('ipv6.opt', 'Option', 'none');

/** An option's bytes: it says that it runs to `end`, and those before `limit` can be read. */
export interface OptionPlace {
  readonly start: number;
  readonly end: number;
  readonly limit: number;
}

/** Begins an option whose contents have a tree of their own. */
export function openOption(sink: PartSink, { start, limit }: OptionPlace, text: string): PartSink {
  const inside = sink.branch(optionField, undefined, start, limit - start, text);
  inside.add(optionHead, start);
  return inside;
}
