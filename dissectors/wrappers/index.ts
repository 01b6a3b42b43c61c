import type { Protocol } from '../core';
import { erf, erfBody } from './erf';
import { ipOverInfiniband } from './ipoib';
import { linuxCooked, linuxCookedV2 } from './linux-cooked';
import { loopback } from './loopback';
import { ppp } from './ppp';
import { rawIp } from './raw-ip';

/** Headers that a capturing machine puts in place of the link's, or before it. */
export const wrapperProtocols: readonly Protocol[] = [
  linuxCooked,
  linuxCookedV2,
  rawIp,
  loopback,
  ppp,
  ipOverInfiniband,
  erf,
  erfBody,
];
