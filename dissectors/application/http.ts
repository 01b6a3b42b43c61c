import { flag, rest, uint, type ValueNames } from '../core';
import { tcpPort } from '../tables';
import { payloadFacts } from '../transport/tcp-facts';
import { asciiOf, group, namedFields, text, unsized, type Cursor, type SizedField } from './cursor';
import { endOfText, measureHttp, opensHttp, VERSION_PREFIX } from './http-framing';
import { endOfLine, streamProtocol } from './stream';

// prettier-ignore
const STATUS_NAMES: ValueNames = {
  100: 'Continue', 101: 'Switching Protocols', 200: 'OK', 201: 'Created', 202: 'Accepted', 204: 'No Content',
  206: 'Partial Content', 301: 'Moved Permanently', 302: 'Found', 303: 'See Other', 304: 'Not Modified',
  307: 'Temporary Redirect', 308: 'Permanent Redirect', 400: 'Bad Request', 401: 'Unauthorized', 403: 'Forbidden',
  404: 'Not Found', 405: 'Method Not Allowed', 407: 'Proxy Authentication Required', 409: 'Conflict', 410: 'Gone',
  412: 'Precondition Failed', 429: 'Too Many Requests', 500: 'Internal Server Error', 501: 'Not Implemented',
  502: 'Bad Gateway', 503: 'Service Unavailable', 504: 'Gateway Time-out',
};

// prettier-ignore
const HEADERS = [
  'Accept', 'Accept-Encoding', 'Accept-Language', 'Authorization', 'Cache-Control', 'Connection',
  'Content-Encoding', 'Content-Type', 'Cookie', 'Date', 'Host', 'Last-Modified', 'Location', 'Proxy-Authenticate',
  'Proxy-Authorization', 'Referer', 'Server', 'Set-Cookie', 'Transfer-Encoding', 'Upgrade', 'User-Agent',
  'WWW-Authenticate', 'X-Forwarded-For',
];

const f = namedFields('http', {
  start_line: group('Start line'),
  request: flag('Request'),
  'request.method': text('Method'),
  'request.uri': text('URI'),
  'request.uri.path': text('Path'),
  'request.uri.query': text('Query'),
  'request.version': text('Version'),
  'request.line': text('Header line'),
  'request.full_uri': text('Full URI'),
  response: flag('Response'),
  'response.version': text('Version'),
  'response.code': uint(16, 'Status code'),
  'response.code.desc': text('Meaning of the code'),
  'response.phrase': text('Reason phrase'),
  'response.line': text('Header line'),
  content_length_header: text('Content-Length'),
  content_length: unsized('uint64', 'Content length', { unit: 'bytes' }),
  request_in: unsized('framenum', 'Request in frame'),
  response_in: unsized('framenum', 'Response in frame'),
  time: unsized('time', 'Since the request'),
  body: rest('Body'),
});

const headerFields = new Map<string, SizedField>([
  ['content-length', f.content_length_header],
  ...HEADERS.map((title): [string, SizedField] => {
    const key = title.toLowerCase();
    return [key, { ...text(title), name: `http.${key.replaceAll('-', '_')}` }];
  }),
]);

/** The next line's text, and its length with its ending. */
function peekLine(cursor: Cursor): [text: string, length: number] {
  const { bytes, at, limit } = cursor;
  const next = endOfLine(bytes, at, limit);
  cursor.need(next < 0 ? limit - at + 1 : next - at);
  return [asciiOf(bytes.subarray(at, endOfText(bytes, at, next))), next - at];
}

function listStatusLine(line: Cursor, content: string): void {
  const [, version, gap = '', code = '', phrase] = /^(\S*)(\s+)?(\d{1,3})?\s?(.*)/s.exec(content)!;
  line.put(f['response.version'], version, version.length);
  if (!code) return;
  line.skip(gap.length);
  const status = line.put(f['response.code'], Number(code), code.length);
  if (status in STATUS_NAMES) line.sink.generated(f['response.code.desc'], STATUS_NAMES[status]);
  if (phrase) line.sink.value(f['response.phrase'], phrase, line.at + 1, phrase.length);
}

/** Returns the URI. */
function listRequestLine(line: Cursor, content: string): string {
  const [first, last] = [content.indexOf(' '), content.lastIndexOf(' ')];
  const uri = content.slice(first + 1, Math.max(first + 1, last));
  line.sink.value(f['request.method'], content.slice(0, first), line.at, first);
  const uriAt = line.at + first + 1;
  const sink = line.sink.branch(f['request.uri'], uri, uriAt, uri.length);
  const mark = uri.indexOf('?');
  if (mark >= 0) {
    sink.value(f['request.uri.path'], uri.slice(0, mark), uriAt, mark);
    sink.value(f['request.uri.query'], uri.slice(mark + 1), uriAt + mark + 1, uri.length - mark - 1);
  }
  line.sink.value(
    f['request.version'],
    content.slice(last + 1),
    line.at + last + 1,
    content.length - last - 1,
  );
  return uri;
}

/** Lists header lines up to the empty one, and notes their values in `seen`. */
function listHeaders(cursor: Cursor, lineField: SizedField, seen: Map<string, string>): void {
  for (;;) {
    const [content, length] = peekLine(cursor);
    if (endOfText(cursor.bytes, cursor.at, cursor.at + length) === cursor.at) return void cursor.skip(length);
    const whole = asciiOf(cursor.bytes.subarray(cursor.at, cursor.at + length));
    const line = cursor.take(length, lineField, content, whole);
    const colon = content.indexOf(':');
    const key = content.slice(0, Math.max(0, colon)).toLowerCase();
    const value = content.slice(colon + 1).trim();
    const field = headerFields.get(key);
    if (!field) continue;
    seen.set(key, value);
    line.sink.value(field, value, line.at + content.indexOf(value, colon + 1), value.length);
    if (key === 'content-length' && /^\d{1,19}$/.test(value))
      line.sink.generated(f.content_length, BigInt(value));
  }
}

/** A response is taken to answer the latest request, which holds unless requests are pipelined. */
function listExchange({ packet, sink }: Cursor, isResponse: boolean): void {
  const facts = packet.context.get(payloadFacts);
  const other = isResponse ? facts?.peerBefore : facts?.peerAfter;
  if (!facts || !other) return;
  sink.generated(isResponse ? f.request_in : f.response_in, other);
  if (isResponse && !Number.isNaN(facts.sincePeerNs)) sink.generated(f.time, facts.sincePeerNs);
}

function readHttp(cursor: Cursor, info: string[]): void {
  const [content, length] = peekLine(cursor);
  const isResponse = content.startsWith(VERSION_PREFIX);
  info.push(content);
  const line = cursor.take(length, f.start_line, content);
  cursor.sink.generated(isResponse ? f.response : f.request, 1);
  const uri = isResponse ? listStatusLine(line, content) : listRequestLine(line, content);
  listExchange(cursor, isResponse);
  const seen = new Map<string, string>();
  listHeaders(cursor, isResponse ? f['response.line'] : f['request.line'], seen);
  if (typeof uri === 'string' && seen.has('host')) {
    const isWhole = /^https?:\/\//i.test(uri) || content.startsWith('CONNECT ');
    cursor.sink.generated(f['request.full_uri'], isWhole ? uri : `http://${seen.get('host')}${uri}`);
  }
  if (cursor.left === 0) return;
  if (seen.has('content-type')) info.push(`(${seen.get('content-type')!.split(';')[0]})`);
  cursor.read(f.body, Math.min(cursor.left, cursor.limit - cursor.at));
  if (cursor.left > 0) cursor.need(1);
}

export const http = streamProtocol({
  name: 'http',
  title: 'Hypertext Transfer Protocol',
  column: 'HTTP',
  spec: 'RFC 9112',
  on: [tcpPort.claim(80, 3128, 8080, 8088)],
  values: [...Object.values(f), ...headerFields.values()],
  measure: measureHttp,
  opens: opensHttp,
  needsOpening: true,
  read: readHttp,
});
