import type { FieldInfo, ValueNames } from '../core';

export const ipProtocolNames: ValueNames = {
  0: 'IPv6 hop-by-hop options',
  1: 'ICMP',
  2: 'IGMP',
  4: 'IPv4',
  6: 'TCP',
  17: 'UDP',
  41: 'IPv6',
  43: 'IPv6 routing header',
  44: 'IPv6 fragment',
  47: 'GRE',
  50: 'ESP',
  51: 'Authentication header',
  58: 'ICMPv6',
  59: 'No next header',
  60: 'IPv6 destination options',
  89: 'OSPF',
  103: 'PIM',
  112: 'VRRP',
  132: 'SCTP',
  137: 'MPLS',
  143: 'Ethernet',
  253: 'Experimental',
  254: 'Experimental',
};

export const ECN_CONGESTION_EXPERIENCED = 3;
export const ecnNames: ValueNames = {
  0: 'Not ECN-capable',
  1: 'ECT(1)',
  2: 'ECT(0)',
  3: 'Congestion experienced',
};

export const describeIpProtocol = (number: number): string =>
  `${ipProtocolNames[number] ?? 'IP protocol'} (${number})`;

/** An address as text, for `contains` and `matches`. Names are never resolved. */
export function hostName(
  prefix: string,
  title: string,
): Pick<FieldInfo, 'title' | 'type' | 'also' | 'hidden'> {
  return { title: `${title} host`, type: 'string', also: [`${prefix}.host`], hidden: true };
}

export const wrongVersion = {
  title: 'Wrong version; the payload is not decoded',
  type: 'none',
  severity: 'error',
  after: 'version',
} as const;
