import type { Protocol } from '../../core';
import { compactCsig, wideCsig } from './csig';
import { hpcc, hpccEcho } from './hpcc';
import { simulatorAck, simulatorNack } from './hpcc-simulator-ack';
import { simulatorIpv4, simulatorLink } from './hpcc-simulator-link';
import { sflow } from './sflow';

/** HPCC, congestion tags and sFlow. */
export const fabricTelemetryProtocols: readonly Protocol[] = [
  hpcc,
  hpccEcho,
  simulatorLink,
  simulatorIpv4,
  simulatorAck,
  simulatorNack,
  wideCsig,
  // Of two with one name, Decode As takes the later.
  compactCsig,
  sflow,
];
