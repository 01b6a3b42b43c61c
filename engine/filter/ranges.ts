/** The lists in `[…]`, which pick bytes of a slice or layers of a protocol. */
import { UsageError } from '../support/errors';
import { cite, FilterError } from './error';
import type { Token } from './lexer';
import { MAX_JOINED_BYTES } from './limits';
import { parseInteger } from './numbers';

/** A negative position counts from the end. With neither `length` nor `last`, the range runs to the end. */
export interface Range {
  readonly first: number;
  readonly length?: number;
  readonly last?: number;
}

const RANGE = /^(-?\w+)?(?:(:)(\w+)?|-(-?\w+))?$/;

function parseRange(text: string, token: Token): Range {
  const refuse = (why: string): never => {
    throw new FilterError(`${cite(text)} is not a range: ${why}.`, token);
  };
  const forms = 'write offset, offset:length, first-last, :length or offset:';
  const position = (digits: string): number => {
    const size = Number(parseInteger(digits.replace('-', '')) ?? refuse(forms));
    if (size >= 2 ** 31) refuse('a number is too large');
    return digits.startsWith('-') ? -size : size;
  };
  const [, from, colon, length, to] = RANGE.exec(text.replace(/\s*([:-])\s*/g, '$1')) ?? [];
  if (from === undefined && length === undefined) refuse(forms);
  const first = position(from ?? '0');
  if (to !== undefined) {
    const last = position(to);
    if (last < first && last < 0 === first < 0) refuse('it ends before it starts');
    return { first, last };
  }
  if (length === undefined) return colon ? { first } : { first, length: 1 };
  return { first, length: position(length) || refuse('its length is 0') };
}

export const parseRanges = (token: Token): Range[] =>
  token.text
    .replace(/^#?\[?|\]$/g, '')
    .split(',')
    .map((text) => parseRange(text.trim().replace(/\s+/g, ' '), token));

const startOf = ({ first }: Range, size: number): number => (first < 0 ? size + first : first);

function endOf(range: Range, size: number): number {
  if (range.length !== undefined) return startOf(range, size) + range.length;
  return range.last === undefined ? size : (range.last < 0 ? size + range.last : range.last) + 1;
}

function cut(bytes: Uint8Array, range: Range): Uint8Array | undefined {
  const start = startOf(range, bytes.length);
  const end = endOf(range, bytes.length);
  return start >= 0 && start < end && end <= bytes.length ? bytes.subarray(start, end) : undefined;
}

/** Undefined unless every range lies within the bytes. */
export function slice(bytes: Uint8Array, ranges: readonly Range[]): Uint8Array | undefined {
  if (ranges.length === 1) return cut(bytes, ranges[0]);
  const pieces = ranges.map((range) => cut(bytes, range));
  if (!pieces.every((piece) => piece !== undefined)) return undefined;
  if (pieces.reduce((sum, piece) => sum + piece.length, 0) > MAX_JOINED_BYTES)
    throw new UsageError(`The filter joins slices of more than ${MAX_JOINED_BYTES} bytes.`);
  return Buffer.concat(pieces);
}

/** Layers count from 1, so the last of them is position -1 of one more than their number. */
export const includesLayer = (ranges: readonly Range[], layer: number, lastLayer: number): boolean =>
  ranges.some((range) => layer >= startOf(range, lastLayer + 1) && layer < endOf(range, lastLayer + 1));
