import type { Protocol } from '../../core';
import { hpcc, hpccEcho } from './hpcc';
import { simulatorAck, simulatorNack } from './hpcc-simulator-ack';
import { simulatorIpv4, simulatorLink } from './hpcc-simulator-link';

/** HPCC, congestion tags and sFlow. */
export const fabricTelemetryProtocols: readonly Protocol[] = [
  hpcc,
  hpccEcho,
  simulatorLink,
  simulatorIpv4,
  simulatorAck,
  simulatorNack,
];
