import type { Protocol } from '../core';
import { segmentProtocols } from '../transport/tcp-segments';
import { dns, dnsOverTcp, multicastDns } from './dns';
import { http } from './http';
import type { StreamProtocol } from './stream';

/** Those whose messages the engine follows through a TCP stream. */
export const streamProtocols: readonly StreamProtocol[] = [dnsOverTcp, http];

export const applicationProtocols: readonly Protocol[] = [
  ...segmentProtocols,
  dns,
  multicastDns,
  ...streamProtocols.map(({ protocol }) => protocol),
];
