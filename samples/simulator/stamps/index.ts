import type { StampName, WireSpec } from '../scenario';
import { hpccStamp } from './hpcc';
import { intStamp } from './int';
import { ioamStamp } from './ioam';
import { pathTracingStamp } from './path-tracing';
import type { Stamp } from './stamp';

export const STAMPS: Readonly<Record<StampName, Stamp>> = {
  hpcc: hpccStamp,
  ioam: ioamStamp,
  int: intStamp,
  'path-tracing': pathTracingStamp,
};

export function stampOf(wire: WireSpec): Stamp | undefined {
  const stamp = wire.stamp && STAMPS[wire.stamp];
  if (stamp?.place === 'ipv6' && wire.ip !== 6) throw new Error(`The ${wire.stamp} stamp needs IPv6.`);
  if (stamp?.place === 'udp' && wire.native) throw new Error(`The ${wire.stamp} stamp needs UDP.`);
  return stamp;
}
