import { formatIpv4, formatIpv6, formatMac } from '../../dissectors/core/addresses';
import { widthOf } from '../packets/catalogue';
import { compareValues, type Comparable } from '../packets/comparable';
import { negate } from './arithmetic';
import { bytesOf, hasBytes, isNumber, listing, mapped, type Operand, type ValueType } from './operand';

export interface FilterFunction {
  readonly summary: string;
  readonly takes: (type: ValueType) => boolean;
  /** Takes any number of inputs of one type, rather than one input. */
  readonly takesMany?: boolean;
  /** Looks at no values, so a protocol's bytes need not be read. */
  readonly countsOnly?: boolean;
  apply(inputs: readonly Operand[]): Operand;
}

const recased = (summary: string, letters: RegExp, change: (text: string) => string): FilterFunction => ({
  summary,
  takes: (type) => type === 'string',
  apply: ([text]) => mapped(text, 'string', (value) => String(value).replace(letters, change)),
});

/** An input that a frame lacks is passed over. */
const extreme = (summary: string, sign: number): FilterFunction => ({
  summary,
  takes: (type) => type !== 'none',
  takesMany: true,
  apply: (inputs) => ({
    field: inputs[0].field,
    ...listing(inputs[0].type, (frame, list) => {
      let best: Comparable | undefined;
      for (const input of inputs) {
        const { count, values } = input.read(frame);
        for (let i = 0; i < count; i++)
          if (best === undefined || sign * compareValues(values[i], best) > 0) best = values[i];
      }
      list.add(best);
    }),
  }),
});

function lengths(input: Operand): Operand {
  if (hasBytes(input.type)) return mapped(input, 'integer', (value) => bytesOf(value).length);
  const bytes = input.field ? widthOf(input.field) / 8 : 8;
  return mapped(input, 'integer', () => bytes);
}

const ADDRESS_FORMATS: Partial<Record<ValueType, (bytes: Uint8Array, at: number) => string>> = {
  ether: formatMac,
  ipv4: formatIpv4,
  ipv6: formatIpv6,
};

function texts(input: Operand): Operand {
  const format = ADDRESS_FORMATS[input.type];
  return mapped(input, 'string', format ? (value) => format(bytesOf(value), 0) : String);
}

export const FUNCTIONS: ReadonlyMap<string, FilterFunction> = new Map(
  Object.entries<FilterFunction>({
    len: { summary: 'Length in bytes', takes: (type) => type !== 'none', apply: ([input]) => lengths(input) },
    count: {
      summary: 'Occurrences in the frame',
      takes: () => true,
      countsOnly: true,
      apply: ([input]) => listing('integer', (frame, list) => list.add(input.read(frame).count || undefined)),
    },
    lower: recased('Text in lower case', /[A-Z]+/g, (text) => text.toLowerCase()),
    upper: recased('Text in upper case', /[a-z]+/g, (text) => text.toUpperCase()),
    string: {
      summary: 'A number or an address as text',
      takes: (type) => isNumber(type) || type in ADDRESS_FORMATS,
      apply: ([input]) => texts(input),
    },
    min: extreme('The least of the values', -1),
    max: extreme('The greatest of the values', 1),
    abs: {
      summary: 'The value without its sign',
      takes: (type) => isNumber(type) || type === 'time',
      apply: ([input]) => mapped(input, input.type, (value) => (Number(value) < 0 ? negate(value) : value)),
    },
  }),
);
