import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port, because an SSH tunnel may arrive on another. The name is what defeats DNS rebinding. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

function hasToken(path: string, token: string): boolean {
  const [given, wanted] = [Buffer.from(/^\/([^/?]*)/.exec(path)?.[1] ?? ''), Buffer.from(token)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

/**
 * Why a request must be turned away, if it must. The token is the first part of every path: unlike a
 * cookie, it is never sent to other servers on the same machine.
 */
export function refusalOf({ headers, url = '' }: IncomingMessage, token: string): string | undefined {
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host)) return 'Spindrift answers only to localhost.';
  if (origin !== undefined && origin !== `http://${host}`) return 'Spindrift answers only to its own page.';
  return hasToken(url, token) ? undefined : 'Use the whole address that "spindrift serve" printed.';
}
