/** A literal has no type of its own: `10` is ten beside a port, and the byte 0x10 beside a slice. */
import { declarationsOf, widthOf } from '../packets/catalogue';
import { narrowed, parseIpv4, parseIpv6, type Comparable } from '../packets/comparable';
import { nearestOf } from '../packets/nearest-name';
import { cite, didYouMean, FilterError } from './error';
import { parseDate, parseDecimal, parseDuration, parseInteger } from './numbers';
import { asBuffer, constantOperand, describeType, type Expectation, type Operand } from './operand';
import { quote } from './quoting';
import type { Quoted, Word } from './syntax';

const FLAG_NAMES: readonly [string, number][] = [
  ['True', 1],
  ['False', 0],
  ['Set', 1],
  ['Not set', 0],
];
const MAC_BYTES = 6;

const EXAMPLES: Partial<Record<Expectation['type'], string>> = {
  time: 'Write seconds, or whole nanoseconds with a unit, such as 0.5 or 2.5us.',
  date: 'Write it as "2026-01-02 03:04:05.678Z".',
  bytes: 'Write bytes as 0a:1b:2c, or text in double quotes.',
  protocol: 'Write bytes as 0a:1b:2c, or text in double quotes.',
};

/** The names that may stand for a field's values. */
export function valueNamesOf({ type, field }: Expectation): [string, number][] {
  const declared = (field ? declarationsOf(field) : []).flatMap(({ names = {} }) =>
    Object.entries(names).map(([value, name]): [string, number] => [name, Number(value)]),
  );
  return type === 'boolean' ? [...declared, ...FLAG_NAMES] : declared;
}

export function namedValue(text: string, expected: Expectation): [string, number] | undefined {
  const names = valueNamesOf(expected);
  const lower = text.toLowerCase();
  return names.find(([name]) => name === text) ?? names.find(([name]) => name.toLowerCase() === lower);
}

export function parseBytes(text: string): Uint8Array | undefined {
  const digits = text.replace(/^:|^0x(?=..?$)/i, '');
  if (/^[\da-f]+$/i.test(digits)) return Uint8Array.from(digits.match(/..?/g)!, (pair) => parseInt(pair, 16));
  const groups = digits.split(/[:.-]/);
  const areBytes = groups.every((group) => group.length % 2 === 0 && /^[\da-f]+$/i.test(group));
  return areBytes ? Buffer.from(groups.join(''), 'hex') : undefined;
}

function subnet(word: Word, type: 'ipv4' | 'ipv6'): Operand | undefined {
  const bits = type === 'ipv4' ? 32 : 128;
  const [text, prefixText = String(bits)] = word.text.split('/');
  const address = type === 'ipv4' ? parseIpv4(text) : parseIpv6(text);
  const prefix = Number(prefixText);
  if (address === undefined) return undefined;
  if (prefix > bits)
    throw new FilterError(`The prefix of ${describeType(type)} has at most ${bits} bits.`, word);
  if (prefix === bits) return constantOperand(type, address);
  if (typeof address === 'number') {
    const size = 2 ** (bits - prefix);
    const first = address - (address % size);
    return constantOperand(type, first, first + size - 1);
  }
  const hostBits = (index: number): number => 0xff >> Math.min(8, Math.max(0, prefix - 8 * index));
  const first = address.map((byte, index) => byte & ~hostBits(index));
  const last = address.map((byte, index) => byte | hostBits(index));
  return constantOperand(type, first, last);
}

function integer(word: Word, { field }: Expectation): Comparable | undefined {
  const value = parseInteger(word.text);
  if (value === undefined) return undefined;
  const largest = 2n ** BigInt(field ? widthOf(field) : 64) - 1n;
  if (value <= largest) return narrowed(value);
  throw new FilterError(`${cite(word.text)} is too large here: the most is ${largest}.`, word);
}

const exactly = (whole: bigint | undefined): Comparable | undefined =>
  whole === undefined ? undefined : narrowed(whole);

function wordValue(word: Word, expected: Expectation): Comparable | undefined {
  const { text } = word;
  switch (expected.type) {
    case 'integer':
      return integer(word, expected) ?? namedValue(text, expected)?.[1];
    case 'boolean': {
      const value = parseInteger(text) ?? namedValue(text, expected)?.[1];
      return value === undefined ? undefined : Number(Boolean(value));
    }
    case 'double':
      return parseDecimal(text) ?? exactly(parseInteger(text));
    case 'time':
      return exactly(parseDuration(text));
    case 'date':
      return exactly(parseDate(text));
    case 'string':
      return text;
    case 'ether': {
      const bytes = parseBytes(text);
      return bytes?.length === MAC_BYTES ? bytes : undefined;
    }
    default:
      return parseBytes(text);
  }
}

function quotedValue({ kind, bytes }: Quoted, expected: Expectation): Comparable | undefined {
  const { type } = expected;
  const text = asBuffer(bytes).toString();
  if (kind === 'character' && bytes.length !== 1) return undefined;
  if (type === 'bytes' || type === 'protocol') return bytes;
  if (type === 'string') return text;
  if (kind === 'character') return type === 'integer' ? bytes[0] : undefined;
  return type === 'date' ? exactly(parseDate(text)) : namedValue(text, expected)?.[1];
}

function readLiteral(literal: Word | Quoted, expected: Expectation): Operand | undefined {
  const { type } = expected;
  if (literal.kind === 'word' && (type === 'ipv4' || type === 'ipv6')) return subnet(literal, type);
  const value = literal.kind === 'word' ? wordValue(literal, expected) : quotedValue(literal, expected);
  return value === undefined ? undefined : constantOperand(type, value);
}

/** `nearField` gives the field that a word may have been meant as. */
export function literalOperand(
  literal: Word | Quoted,
  expected: Expectation,
  nearField: (text: string) => string | undefined,
): Operand {
  const operand = readLiteral(literal, expected);
  if (operand) return operand;
  const refuse = (message: string, suggestion?: string): never => {
    throw new FilterError(message, literal, suggestion);
  };
  if (literal.kind === 'character' && literal.bytes.length !== 1)
    refuse(
      'Single quotes hold one character. Text goes in double quotes.',
      quote(asBuffer(literal.bytes).toString()),
    );
  const text = literal.kind === 'word' ? literal.text : asBuffer(literal.bytes).toString();
  const wanted = describeType(expected.type);
  if (literal.kind === 'string' && readLiteral({ ...literal, kind: 'word', text }, expected))
    refuse(`Write ${wanted} without quotes.`, text);
  const names = valueNamesOf(expected).map(([name]) => name);
  const nearValue = nearestOf(text, names);
  const suggestion =
    nearValue === undefined ? (text.includes('.') ? nearField(text) : undefined) : quote(nearValue);
  const what = names.length > 0 ? `${wanted} or the name of a value` : wanted;
  const example = EXAMPLES[expected.type];
  return refuse(
    `${cite(text)} is not ${what}.${didYouMean(suggestion) || (example ? ` ${example}` : '')}`,
    suggestion,
  );
}
