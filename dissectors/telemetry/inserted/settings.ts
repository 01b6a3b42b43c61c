/** Kinds of setting that INT and IFA share. */
import type { QueueUnit } from '../../core';
import type { Setting } from '../../core/setting';

export const MARKER_BYTES = 8;

/** 0 stands for not set. */
export function amountSetting(name: string, description: string): Setting<number> {
  return {
    name,
    description,
    fallback: 0,
    expects: 'a number, or 0 if it is not known',
    parse: (text) => (/^(\d{1,10}(\.\d+)?|0x[\da-f]{1,8})$/i.test(text.trim()) ? Number(text) : undefined),
  };
}

/** Its value is 16 hexadecimal digits, or empty for none. */
export function markerSetting(name: string, description: string, fallback: string): Setting<string> {
  return {
    name,
    description,
    fallback,
    expects: '16 hexadecimal digits, or nothing',
    parse(text) {
      const digits = text.toLowerCase().replace(/0x|[\s:]/g, '');
      return /^([\da-f]{16})?$/.test(digits) ? digits : undefined;
    },
  };
}

export const markerBytes = (digits: string): number[] =>
  (digits.match(/../g) ?? []).map((pair) => parseInt(pair, 16));

export function hasMarker(marker: readonly number[], bytes: Uint8Array, at: number, limit: number): boolean {
  if (marker.length === 0 || at + MARKER_BYTES > limit) return false;
  for (let i = 0; i < MARKER_BYTES; i++) if (bytes[at + i] !== marker[i]) return false;
  return true;
}

/** A number is the size of a cell in bytes. */
export type QueueChoice = 'raw' | 'bytes' | 'packets' | number;

export function queueUnitSetting(name: string, description: string): Setting<QueueChoice> {
  return {
    name,
    description,
    fallback: 'raw',
    expects: 'raw, bytes, packets, or the size of a cell in bytes',
    parse(text) {
      const word = text.trim().toLowerCase();
      if (word === 'raw' || word === 'bytes' || word === 'packets') return word;
      return /^[1-9]\d{0,5}$/.test(word) ? Number(word) : undefined;
    },
  };
}

export const queueUnitOf = (choice: QueueChoice): QueueUnit =>
  typeof choice === 'number' ? 'bytes' : choice;
export const queueScaleOf = (choice: QueueChoice): number => (typeof choice === 'number' ? choice : 1);
