import type { Protocol } from '../core';
import { segmentProtocols } from '../transport/tcp-segments';
import { bfd } from './bfd';
import { bgp } from './bgp';
import { dhcp } from './dhcp';
import { dhcpv6 } from './dhcpv6';
import { dns, dnsOverTcp, multicastDns } from './dns';
import { http } from './http';
import { ntp } from './ntp';
import { ptp } from './ptp';
import { ssh } from './ssh';
import type { StreamProtocol } from './stream';
import { tls } from './tls';

/** Those whose messages the engine follows through a TCP stream. */
export const streamProtocols: readonly StreamProtocol[] = [bgp, dnsOverTcp, http, ssh, tls];

export const applicationProtocols: readonly Protocol[] = [
  ...segmentProtocols,
  bfd,
  dhcp,
  dhcpv6,
  dns,
  multicastDns,
  ntp,
  ptp,
  ...streamProtocols.map(({ protocol }) => protocol),
];
