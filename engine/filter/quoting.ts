/** Quoted text. It stands for bytes, since an escape can give one that is no character. */
import { FilterError } from './error';
import type { Token } from './lexer';

const ESCAPED: Readonly<Record<string, number>> = {
  a: 7,
  b: 8,
  t: 9,
  n: 10,
  v: 11,
  f: 12,
  r: 13,
  '"': 34,
  "'": 39,
  '\\': 92,
};
const PIECE = /[^\\]+|\\(?:x([\da-fA-F]{1,2})|([0-7]{1,3})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|.)/gs;

export function unquote(token: Token): Uint8Array {
  if (/^r/i.test(token.text))
    return Buffer.from(token.text.slice(2, -1).replace(/\\./gs, (pair) => (pair === '\\"' ? '"' : pair)));
  const pieces = Array.from(token.text.slice(1, -1).matchAll(PIECE), (match) => {
    const [piece, hex, octal, short, long] = match;
    if (piece[0] !== '\\') return Buffer.from(piece);
    const codePoint = parseInt(short ?? long, 16);
    if (codePoint <= 0x10ffff) return Buffer.from(String.fromCodePoint(codePoint));
    const byte = hex ? parseInt(hex, 16) : octal ? parseInt(octal, 8) : ESCAPED[piece[1]];
    if (byte <= 255) return Buffer.of(byte);
    const start = token.start + 1 + match.index;
    throw new FilterError(
      `${piece} is not an escape. Double the backslash, or use a raw string: r"…".`,
      { start, end: start + piece.length },
      `\\${piece}`,
    );
  });
  return Buffer.concat(pieces);
}

export function quote(text: string): string {
  const escaped = text.replace(/["\\\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    const name = Object.keys(ESCAPED).find((key) => ESCAPED[key] === code);
    const hex = code.toString(16);
    return `\\${name ?? (code < 128 ? `x${hex.padStart(2, '0')}` : `u${hex.padStart(4, '0')}`)}`;
  });
  return `"${escaped}"`;
}
