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
import { tcp } from './transport/tcp';
import { udp } from './transport/udp';
import { reassembledMessage } from './uet/message';
import { pdsAck } from './uet/pds-ack';
import { pdsControl } from './uet/pds-control';
import { pdsNack } from './uet/pds-nack';
import { pdsRequest, pdsRudi, pdsUud } from './uet/pds-request';
import { atomicExtension, compareAndSwapExtension, rendezvousExtension } from './uet/ses-extensions';
import { sesMediumRequest, sesSmallRequest, sesStandardRequest } from './uet/ses-request';
import { sesResponse, sesResponseWithData, sesSmallResponseWithData } from './uet/ses-response';
import { tss } from './uet/tss';
import { uetOverIp, uetOverUdp } from './uet/uet';

/** Where two claim the same key, the later one has it. */
export const builtInProtocols: readonly Protocol[] = [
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
  tcp,
  uetOverUdp,
  uetOverIp,
  tss,
  pdsRequest,
  pdsRudi,
  pdsUud,
  pdsAck,
  pdsNack,
  pdsControl,
  sesStandardRequest,
  sesSmallRequest,
  sesMediumRequest,
  rendezvousExtension,
  atomicExtension,
  compareAndSwapExtension,
  sesResponse,
  sesResponseWithData,
  sesSmallResponseWithData,
  reassembledMessage,
];
