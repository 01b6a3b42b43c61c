import { NO_ROUTE, type Route, type ValueNames } from '../../core';
import { ethernet } from '../../link/ethernet';
import { IPV4_ROUTE, IPV6_ROUTE } from '../../wrappers/raw-ip';

/** A sample's or record's tag. The top 20 bits, the enterprise, are 0 for all of these. */
export const SampleType = { flow: 1, counters: 2, expandedFlow: 3, expandedCounters: 4, discard: 5 } as const;
export const FlowRecord = {
  header: 1,
  switch: 1001,
  router: 1002,
  gateway: 1003,
  egressQueue: 1036,
  transitDelay: 1039,
  queueDepth: 1040,
} as const;

export const AddressType = { unknown: 0, ipv4: 1, ipv6: 2 } as const;
export const InterfaceFormat = { single: 0, discarded: 1, several: 2 } as const;
/** In the place of an interface: the switch itself. */
export const INTERNAL_INTERFACE = 0x3fffffff;

/** Drop notices and the three queue records rest on one source. */
export const sampleNames: ValueNames = {
  1: 'Flow sample',
  2: 'Counters sample',
  3: 'Expanded flow sample',
  4: 'Expanded counters sample',
  5: 'Discarded packet [experimental]',
};

export const flowRecordNames: ValueNames = {
  1: 'Packet header',
  2: 'Ethernet frame data',
  3: 'IPv4 data',
  4: 'IPv6 data',
  1001: 'Switch data',
  1002: 'Router data',
  1003: 'Gateway data',
  1004: 'User data',
  1005: 'URL data',
  1006: 'MPLS data',
  1007: 'NAT data',
  1036: 'Egress queue [experimental]',
  1039: 'Transit delay [experimental]',
  1040: 'Queue depth [experimental]',
};

export const counterRecordNames: ValueNames = {
  1: 'Interface counters',
  2: 'Ethernet counters',
  5: 'VLAN counters',
  7: 'Link aggregation counters',
  1001: 'Processor',
};

export const discardReasons: ValueNames = {
  256: 'Unknown',
  257: 'TTL exceeded',
  258: 'ACL',
  259: 'No buffer space',
  260: 'RED',
  261: 'Traffic shaping',
  262: 'Packet too big',
};

export const headerProtocolNames: ValueNames = { 1: 'Ethernet', 11: 'IPv4', 12: 'IPv6' };

export const routeOfHeader = (protocol: number): Route =>
  protocol === 1 ? ethernet.route : protocol === 11 ? IPV4_ROUTE : protocol === 12 ? IPV6_ROUTE : NO_ROUTE;
