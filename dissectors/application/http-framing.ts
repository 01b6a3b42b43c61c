/** Finds where HTTP/1 messages end (RFC 9112, section 6.3), without allocating. */
import { agreesWith, endOfLine, NEED_MORE, NO_MESSAGE, type FramingState } from './stream';

const Mode = { head: 0, chunk: 1, answerToHead: 2 } as const;

// prettier-ignore
const METHODS = [
  'GET ', 'POST ', 'PUT ', 'HEAD ', 'DELETE ', 'OPTIONS ', 'PATCH ', 'CONNECT ', 'TRACE ', 'PROPFIND ',
  'PROPPATCH ', 'MKCOL ', 'COPY ', 'MOVE ', 'LOCK ', 'UNLOCK ', 'REPORT ', 'SEARCH ', 'NOTIFY ', 'SUBSCRIBE ',
  'UNSUBSCRIBE ', 'PURGE ',
];
export const VERSION_PREFIX = 'HTTP/1.';
const STATUS_AT = 'HTTP/1.1 '.length;
const LOWER_CASE = 0x20;
const [CAPITAL_A, CAPITAL_Z] = [65, 90];
const [SPACE, TAB, RETURN, SLASH] = [32, 9, 13, 47];
/** Keeps a length exact in a double. */
const MAX_DIGITS = 12;

function startsMessage(bytes: Uint8Array, at: number, limit: number): boolean {
  if (bytes[at] < CAPITAL_A || bytes[at] > CAPITAL_Z) return false;
  if (agreesWith(VERSION_PREFIX, bytes, at, limit)) return true;
  for (let index = 0; index < METHODS.length; index++)
    if (agreesWith(METHODS[index], bytes, at, limit)) return true;
  return false;
}

/** `word` is in lower case; the bytes may be in either. */
function hasWord(word: string, bytes: Uint8Array, at: number, end: number): boolean {
  if (end - at < word.length) return false;
  for (let index = 0; index < word.length; index++) {
    if ((bytes[at + index] | LOWER_CASE) !== word.charCodeAt(index)) return false;
  }
  return true;
}

/** The number after any blanks, or -1. */
function numberAt(bytes: Uint8Array, at: number, end: number, radix: number): number {
  while (at < end && (bytes[at] === SPACE || bytes[at] === TAB)) at++;
  let value = -1;
  for (let digits = 0; at < end; at++) {
    const letter = bytes[at] | LOWER_CASE;
    const digit = bytes[at] >= 48 && bytes[at] <= 57 ? bytes[at] - 48 : letter >= 97 ? letter - 87 : radix;
    if (digit >= radix) break;
    if (++digits > MAX_DIGITS) return -1;
    value = Math.max(0, value) * radix + digit;
  }
  return value;
}

/** Where a line's text ends, given the place after its line feed. */
export const endOfText = (bytes: Uint8Array, lineAt: number, next: number): number =>
  next - (next - 2 >= lineAt && bytes[next - 2] === RETURN ? 2 : 1);

function measureChunk(bytes: Uint8Array, at: number, limit: number, state: FramingState): number {
  const size = numberAt(bytes, at, limit, 16);
  if (size < 0) return NO_MESSAGE;
  let next = endOfLine(bytes, at, limit);
  if (next < 0) return NEED_MORE;
  state.continues = true;
  if (size > 0) return next - at + size + 2;
  for (let line = next; (next = endOfLine(bytes, line, limit)) >= 0; line = next) {
    if (endOfText(bytes, line, next) !== line) continue;
    state.mode = Mode.head;
    state.continues = false;
    return next - at;
  }
  return NEED_MORE;
}

/** A request line ends in the version, which tells it from a body that happens to begin with a method. */
function isRequestLine(bytes: Uint8Array, at: number, next: number): boolean {
  const versionAt = endOfText(bytes, at, next) - VERSION_PREFIX.length - 1;
  return versionAt > at && agreesWith(VERSION_PREFIX, bytes, versionAt, next);
}

export function opensHttp(bytes: Uint8Array, at: number, limit: number): boolean {
  if (limit - at <= STATUS_AT || !startsMessage(bytes, at, limit)) return false;
  if (agreesWith(VERSION_PREFIX, bytes, at, limit)) return true;
  const next = endOfLine(bytes, at, limit);
  if (next >= 0) return isRequestLine(bytes, at, next);
  // The line is cut, or goes on in the next segment.
  const spaceAt = bytes.indexOf(SPACE, at);
  return spaceAt + 1 < limit && bytes[spaceAt + 1] === SLASH;
}

export function measureHttp(bytes: Uint8Array, at: number, limit: number, state: FramingState): number {
  if (state.mode === Mode.chunk && !opensHttp(bytes, at, limit)) return measureChunk(bytes, at, limit, state);
  if (!startsMessage(bytes, at, limit)) return NO_MESSAGE;
  let line = endOfLine(bytes, at, limit);
  if (line < 0) return NEED_MORE;
  const isResponse = agreesWith(VERSION_PREFIX, bytes, at, limit);
  const status = isResponse ? numberAt(bytes, at + STATUS_AT, line, 10) : 0;
  if (isResponse ? status < 0 : !isRequestLine(bytes, at, line)) return NO_MESSAGE;
  let bodyBytes = 0;
  let isChunked = false;
  for (let next; (next = endOfLine(bytes, line, limit)) >= 0; line = next) {
    const end = endOfText(bytes, line, next);
    if (hasWord('content-length:', bytes, line, end))
      bodyBytes = Math.max(0, numberAt(bytes, line + 15, end, 10));
    else if (hasWord('transfer-encoding:', bytes, line, end))
      isChunked = hasWord('chunked', bytes, end - 7, end);
    if (end !== line) continue;
    const isBodiless =
      isResponse && (status < 200 || status === 204 || status === 304 || state.mode === Mode.answerToHead);
    if (agreesWith('HEAD ', bytes, at, limit)) state.peerMode = Mode.answerToHead;
    state.continues = isChunked && !isBodiless;
    state.mode = state.continues ? Mode.chunk : Mode.head;
    return next - at + (isBodiless || isChunked ? 0 : bodyBytes);
  }
  return NEED_MORE;
}
