import type { ValueNames } from '../core';

export interface MessageNames {
  readonly types: ValueNames;
  readonly codes: Readonly<Record<number, ValueNames>>;
}

export const icmpNames: MessageNames = {
  types: {
    0: 'Echo (ping) reply',
    3: 'Destination unreachable',
    4: 'Source quench',
    5: 'Redirect',
    8: 'Echo (ping) request',
    9: 'Router advertisement',
    10: 'Router solicitation',
    11: 'Time-to-live exceeded',
    12: 'Parameter problem',
    13: 'Timestamp request',
    14: 'Timestamp reply',
    15: 'Information request',
    16: 'Information reply',
    17: 'Address mask request',
    18: 'Address mask reply',
    42: 'Extended echo request',
    43: 'Extended echo reply',
  },
  codes: {
    3: {
      0: 'Network unreachable',
      1: 'Host unreachable',
      2: 'Protocol unreachable',
      3: 'Port unreachable',
      4: 'Fragmentation needed',
      5: 'Source route failed',
      6: 'Destination network unknown',
      7: 'Destination host unknown',
      8: 'Source host isolated',
      9: 'Network administratively prohibited',
      10: 'Host administratively prohibited',
      11: 'Network unreachable for this type of service',
      12: 'Host unreachable for this type of service',
      13: 'Communication administratively prohibited',
      14: 'Host precedence violation',
      15: 'Precedence cutoff in effect',
    },
    5: {
      0: 'For the network',
      1: 'For the host',
      2: 'For the type of service and network',
      3: 'For the type of service and host',
    },
    11: { 0: 'In transit', 1: 'In fragment reassembly' },
    12: { 0: 'The pointer shows the error', 1: 'A required option is missing', 2: 'Bad length' },
  },
};

export const icmpv6Names: MessageNames = {
  types: {
    1: 'Destination Unreachable',
    2: 'Packet Too Big',
    3: 'Time Exceeded',
    4: 'Parameter Problem',
    128: 'Echo (ping) request',
    129: 'Echo (ping) reply',
    130: 'Multicast Listener Query',
    131: 'Multicast Listener Report',
    132: 'Multicast Listener Done',
    133: 'Router Solicitation',
    134: 'Router Advertisement',
    135: 'Neighbor Solicitation',
    136: 'Neighbor Advertisement',
    137: 'Redirect',
    143: 'Multicast Listener Report Message v2',
    151: 'Multicast Router Advertisement',
    152: 'Multicast Router Solicitation',
    153: 'Multicast Router Termination',
    155: 'RPL Control',
  },
  codes: {
    1: {
      0: 'No route to destination',
      1: 'Administratively prohibited',
      2: 'Beyond scope of source address',
      3: 'Address unreachable',
      4: 'Port unreachable',
      5: 'Source address failed policy',
      6: 'Reject route to destination',
      7: 'Error in source routing header',
    },
    3: { 0: 'Hop limit exceeded in transit', 1: 'Fragment reassembly time exceeded' },
    4: {
      0: 'Erroneous header field',
      1: 'Unrecognised next header',
      2: 'Unrecognised option',
      3: 'Incomplete header chain',
    },
  },
};

export function describeMessage(names: MessageNames, { type, code }: { type: number; code: number }): string {
  const name = names.types[type] ?? `Type ${type}`;
  const codes = names.codes[type];
  return codes ? `${name} (${codes[code] ?? `code ${code}`})` : name;
}

/** The kinds of group record that IGMPv3 and MLDv2 share. */
export const recordTypeNames: ValueNames = {
  1: 'Mode is include',
  2: 'Mode is exclude',
  3: 'Change to include',
  4: 'Change to exclude',
  5: 'Allow new sources',
  6: 'Block old sources',
};
