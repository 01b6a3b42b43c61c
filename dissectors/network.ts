import type { Protocol } from './core';
import { ipv4 } from './ip/ipv4';
import { ipv6 } from './ip/ipv6';
import {
  authenticationHeader,
  destinationOptions,
  fragmentHeader,
  hopByHopOptions,
  routingHeader,
} from './ip/ipv6-extensions';
import { ethernet } from './link/ethernet';
import { serviceVlan, vlan } from './link/vlan';
import { udp } from './transport/udp';

/** Links, IP with its control protocols and tunnels, and UDP. */
export const networkProtocols: readonly Protocol[] = [
  ethernet,
  vlan,
  serviceVlan,
  ipv4,
  ipv6,
  hopByHopOptions,
  destinationOptions,
  routingHeader,
  fragmentHeader,
  authenticationHeader,
  udp,
];
