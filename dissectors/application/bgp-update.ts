import { bytes, flag, ipv4Address, ipv6Address, layout, rest, uint, type ValueNames } from '../core';
import { FAMILY_NAMES, readPrefixes, readRoutes, routeFields, SUBFAMILY_NAMES } from './bgp-routes';
import { group, namedFields, preview, type Cursor } from './cursor';

// prettier-ignore
const ATTRIBUTE_NAMES: ValueNames = {
  1: 'ORIGIN', 2: 'AS_PATH', 3: 'NEXT_HOP', 4: 'MULTI_EXIT_DISC', 5: 'LOCAL_PREF', 6: 'ATOMIC_AGGREGATE',
  7: 'AGGREGATOR', 8: 'COMMUNITIES', 9: 'ORIGINATOR_ID', 10: 'CLUSTER_LIST', 14: 'MP_REACH_NLRI',
  15: 'MP_UNREACH_NLRI', 16: 'EXTENDED_COMMUNITIES', 17: 'AS4_PATH', 18: 'AS4_AGGREGATOR',
  22: 'PMSI_TUNNEL_ATTRIBUTE', 26: 'AIGP', 32: 'LARGE_COMMUNITY', 35: 'OTC', 40: 'BGP Prefix-SID',
};
const SEGMENT_TYPES: ValueNames = {
  1: 'AS_SET',
  2: 'AS_SEQUENCE',
  3: 'AS_CONFED_SEQUENCE',
  4: 'AS_CONFED_SET',
};
const WELL_KNOWN_COMMUNITIES: ValueNames = {
  0xffff0000: 'GRACEFUL_SHUTDOWN',
  0xffff029a: 'BLACKHOLE',
  0xffffff01: 'NO_EXPORT',
  0xffffff02: 'NO_ADVERTISE',
  0xffffff03: 'NO_EXPORT_SUBCONFED',
};
const EXTENDED_LENGTH = 0x10;
const PREFIX = 'bgp.update.path_attribute';

const attributeHeader = layout({
  name: PREFIX,
  fields: {
    flags: uint(8, 'Flags', { hex: 2 }),
    optional: flag('Optional', { as: 'flags.optional', at: 'flags' }),
    transitive: flag('Transitive', { as: 'flags.transitive' }),
    partial: flag('Partial', { as: 'flags.partial' }),
    extended: flag('Extended length', { as: 'flags.extended_length' }),
    unused: uint(4, 'Unused', { as: 'flags.unused', hex: 2 }),
    type_code: uint(8, 'Type', { names: ATTRIBUTE_NAMES }),
  },
});

const a = namedFields(PREFIX, {
  length: uint(16, 'Length', { unit: 'bytes' }),
  value: rest('Value'),
  origin: uint(8, 'Origin', { names: { 0: 'IGP', 1: 'EGP', 2: 'INCOMPLETE' } }),
  as_path_segment: group('Path segment'),
  'as_path_segment.type': uint(8, 'Segment type', { names: SEGMENT_TYPES }),
  'as_path_segment.length': uint(8, 'Systems in the segment'),
  'as_path_segment.as2': uint(16, 'AS'),
  'as_path_segment.as4': uint(32, 'AS'),
  next_hop: ipv4Address('Next hop'),
  multi_exit_disc: uint(32, 'Multiple exit discriminator'),
  local_pref: uint(32, 'Local preference'),
  aggregator_as: uint(32, 'Aggregator’s AS'),
  aggregator_origin: ipv4Address('Aggregator'),
  community_wellknown: uint(32, 'Well-known community', { names: WELL_KNOWN_COMMUNITIES, hex: 8 }),
  community_as: uint(16, 'Community AS'),
  community_value: uint(16, 'Community value'),
  originator_id: ipv4Address('Originator'),
  'mp_reach_nlri.afi': uint(16, 'Address family', { names: FAMILY_NAMES }),
  'mp_reach_nlri.safi': uint(8, 'Subsequent address family', { names: SUBFAMILY_NAMES }),
  'mp_reach_nlri.next_hop.ipv4': ipv4Address('Next hop'),
  'mp_reach_nlri.next_hop.ipv6': ipv6Address('Next hop'),
  'mp_reach_nlri.next_hop.ipv6.link_local': ipv6Address('Link-local next hop'),
  'mp_unreach_nlri.afi': uint(16, 'Address family', { names: FAMILY_NAMES }),
  'mp_unreach_nlri.safi': uint(8, 'Subsequent address family', { names: SUBFAMILY_NAMES }),
});

const f = namedFields('bgp', {
  'update.withdrawn_routes.length': uint(16, 'Length of the withdrawn routes', { unit: 'bytes' }),
  'update.withdrawn_routes': group('Withdrawn routes'),
  'update.path_attributes.length': uint(16, 'Length of the path attributes', { unit: 'bytes' }),
  'update.path_attributes': group('Path attributes'),
  'update.path_attribute': group('Path attribute'),
  'update.nlri': group('Reachable routes'),
  'path_attribute.cluster_id': ipv4Address('Cluster'),
  'large_communities.ga': uint(32, 'Global administrator'),
  'large_communities.ldp1': uint(32, 'Local part 1'),
  'large_communities.ldp2': uint(32, 'Local part 2'),
  'ext_com.type': uint(8, 'Community type', { hex: 2 }),
  'ext_com.subtype': uint(8, 'Subtype', { hex: 2 }),
  'ext_com.value_as2': uint(16, 'AS'),
  'ext_com.value_as4': uint(32, 'AS'),
  'ext_com.value_IP4': ipv4Address('Address'),
  'ext_com.value_an2': uint(16, 'Assigned number'),
  'ext_com.value_an4': uint(32, 'Assigned number'),
  'ext_com.value': bytes(6, 'Value'),
});

export const updateFields = [a, f, routeFields].flatMap((fields) => Object.values(fields));
export const updateLayouts = [attributeHeader];

/** Only the OPEN messages say how wide an AS number is, so two bytes are taken if they fit and none is 0. */
function hasShortNumbers(path: Cursor): boolean {
  path.need(path.left);
  const fits = preview(path, (cursor) => {
    while (cursor.left > 0) {
      const [type, count] = [cursor.peek(1), cursor.peek(1, 1)];
      if (!(type in SEGMENT_TYPES)) return false;
      for (let index = 0; index < count; index++) if (cursor.peek(2, 2 + 2 * index) === 0) return false;
      cursor.skip(2 + 2 * count);
    }
    return true;
  });
  return fits === true;
}

function readPath(path: Cursor, isShort: boolean): string {
  const numbers: string[] = [];
  while (path.left > 0) {
    const cursor = path.take(2 + path.peek(1, 1) * (isShort ? 2 : 4), a.as_path_segment);
    cursor.read(a['as_path_segment.type']);
    cursor.read(a['as_path_segment.length']);
    numbers.push(...cursor.readAll(a[`as_path_segment.as${isShort ? 2 : 4}`]));
  }
  return numbers.join(' ');
}

function readCommunity(cursor: Cursor): string {
  const system = cursor.peek(2);
  if (system !== 0 && system !== 0xffff)
    return `${cursor.read(a.community_as)}:${cursor.read(a.community_value)}`;
  const value = cursor.number(a.community_wellknown);
  return WELL_KNOWN_COMMUNITIES[value] ?? `${system}:${value & 0xffff}`;
}

const EXTENDED_VALUES = [
  [f['ext_com.value_as2'], f['ext_com.value_an4']],
  [f['ext_com.value_IP4'], f['ext_com.value_an2']],
  [f['ext_com.value_as4'], f['ext_com.value_an2']],
];

function readExtendedCommunity(cursor: Cursor): string {
  const type = cursor.number(f['ext_com.type']) & ~0x40;
  cursor.read(f['ext_com.subtype']);
  return (EXTENDED_VALUES[type] ?? [f['ext_com.value']]).map((field) => cursor.read(field)).join(':');
}

function readReachable(cursor: Cursor): void {
  const family = cursor.number(a['mp_reach_nlri.afi']);
  const subfamily = cursor.number(a['mp_reach_nlri.safi']);
  const length = cursor.peek(1);
  cursor.skip(1);
  const hop = cursor.take(length);
  // A VPN's next hop has a route distinguisher of zeros before it.
  const skipped = length % 12 === 0 && length > 0 ? 8 : 0;
  hop.skip(skipped);
  if (hop.left === 4) hop.read(a['mp_reach_nlri.next_hop.ipv4']);
  if (hop.left >= 16) hop.read(a['mp_reach_nlri.next_hop.ipv6']);
  if (hop.left === skipped + 16) {
    hop.skip(skipped);
    hop.read(a['mp_reach_nlri.next_hop.ipv6.link_local']);
  }
  cursor.skip(1);
  readRoutes(cursor, family, subfamily, 'reach');
}

/** Returns the value in words, where it is short. */
function readAttributeValue(cursor: Cursor, type: number): string {
  const each = (read: (cursor: Cursor) => string): string => {
    const values: string[] = [];
    while (cursor.left > 0) values.push(read(cursor));
    return values.filter(Boolean).join(' ');
  };
  switch (ATTRIBUTE_NAMES[type]) {
    case 'ORIGIN':
      return a.origin.names![cursor.number(a.origin)] ?? '';
    case 'AS_PATH':
      return readPath(cursor, hasShortNumbers(cursor));
    case 'AS4_PATH':
      return readPath(cursor, false);
    case 'NEXT_HOP':
      return cursor.read(a.next_hop);
    case 'MULTI_EXIT_DISC':
      return cursor.read(a.multi_exit_disc);
    case 'LOCAL_PREF':
      return cursor.read(a.local_pref);
    case 'AGGREGATOR':
    case 'AS4_AGGREGATOR':
      return `AS ${cursor.number(a.aggregator_as, cursor.left === 6 ? 2 : 4)}, ${cursor.read(a.aggregator_origin)}`;
    case 'COMMUNITIES':
      return each(readCommunity);
    case 'ORIGINATOR_ID':
      return cursor.read(a.originator_id);
    case 'CLUSTER_LIST':
      return cursor.readAll(f['path_attribute.cluster_id']).join(' ');
    case 'EXTENDED_COMMUNITIES':
      return each(readExtendedCommunity);
    case 'LARGE_COMMUNITY':
      return each(() =>
        (['ga', 'ldp1', 'ldp2'] as const).map((key) => cursor.read(f[`large_communities.${key}`])).join(':'),
      );
    case 'MP_REACH_NLRI':
      readReachable(cursor);
      return '';
    case 'MP_UNREACH_NLRI':
      readRoutes(
        cursor,
        cursor.number(a['mp_unreach_nlri.afi']),
        cursor.number(a['mp_unreach_nlri.safi']),
        'unreach',
      );
      return '';
    default:
      return cursor.read(a.value);
  }
}

function readAttribute(attributes: Cursor): void {
  const lengthBytes = attributes.peek(1) & EXTENDED_LENGTH ? 2 : 1;
  const type = attributes.peek(1, 1);
  const total = 2 + lengthBytes + attributes.peek(lengthBytes, 2);
  const read = (cursor: Cursor): string => {
    cursor.part(attributeHeader);
    cursor.number(a.length, lengthBytes);
    return readAttributeValue(cursor, type);
  };
  const value = preview(attributes, (ahead) => read(ahead.take(total)));
  const label = `${ATTRIBUTE_NAMES[type] ?? `Attribute ${type}`}${value ? `: ${value}` : ''}`;
  read(attributes.take(total, f['update.path_attribute'], label));
}

export function readUpdate(cursor: Cursor): void {
  const withdrawnBytes = cursor.number(f['update.withdrawn_routes.length']);
  if (withdrawnBytes > 0)
    readPrefixes(cursor.take(withdrawnBytes, f['update.withdrawn_routes']), routeFields.withdrawn_prefix);
  const attributeBytes = cursor.number(f['update.path_attributes.length']);
  const attributes = cursor.take(
    attributeBytes,
    attributeBytes > 0 ? f['update.path_attributes'] : undefined,
  );
  while (attributes.left > 0) readAttribute(attributes);
  if (cursor.left > 0) readPrefixes(cursor.take(cursor.left, f['update.nlri']), routeFields.nlri_prefix);
}
