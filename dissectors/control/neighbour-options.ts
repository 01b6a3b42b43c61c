/** The options of IPv6 neighbour discovery (RFC 4861, RFC 4191, RFC 8106). */
import {
  addValue,
  flag,
  formatHexBytes,
  formatIpv6,
  ipv6Address,
  layout,
  readText,
  rest,
  uint,
  valueField,
  type FieldInfo,
  type Layout,
  type Packet,
  type PartSink,
  type ValueNames,
} from '../core';

export const OptionType = {
  source: 1,
  target: 2,
  redirected: 4,
  route: 24,
  servers: 25,
  domains: 31,
} as const;
const UNIT_BYTES = 8;

const typeNames: ValueNames = {
  1: 'Source link-layer address',
  2: 'Target link-layer address',
  3: 'Prefix information',
  4: 'Redirected header',
  5: 'MTU',
  7: 'Advertisement interval',
  8: 'Home agent information',
  14: 'Nonce',
  24: 'Route information',
  25: 'Recursive DNS server',
  31: 'DNS search list',
  37: 'Captive portal',
  38: 'NAT64 prefix',
};
export const preferenceNames: ValueNames = { 0: 'Medium', 1: 'High', 2: 'Reserved', 3: 'Low' };

const seconds = { unit: 'seconds' };
const part = (fields: Layout['specs']): Layout => layout({ name: 'icmpv6.opt', fields });
const head = part({
  type: uint(8, 'Type', { names: typeNames }),
  length: uint(8, 'Length', { explain: (units) => `${units * UNIT_BYTES} bytes` }),
});
const unknown = part({ data: rest('Data', { name: 'icmpv6.data' }) });

const bodies: Readonly<Record<number, Layout>> = {
  3: part({
    length: uint(8, 'Prefix length', { as: 'prefix.length' }),
    flags: uint(8, 'Flags', { as: 'prefix.flag', hex: 2 }),
    on_link: flag('On link', { as: 'prefix.flag.l', at: 'flags' }),
    autonomous: flag('For address configuration', { as: 'prefix.flag.a' }),
    router: flag('Is the router’s address', { as: 'prefix.flag.r' }),
    valid: uint(32, 'Valid lifetime', { as: 'prefix.valid_lifetime', skip: 5, ...seconds }),
    preferred: uint(32, 'Preferred lifetime', { as: 'prefix.preferred_lifetime', ...seconds }),
    prefix: ipv6Address('Prefix', { skip: 32 }),
  }),
  5: part({ mtu: uint(32, 'MTU', { skip: 16, unit: 'bytes' }) }),
  7: part({ advertisement_interval: uint(32, 'Interval', { skip: 16, unit: 'ms' }) }),
  8: part({
    home_agent_preference: uint(16, 'Preference', { skip: 16 }),
    home_agent_lifetime: uint(16, 'Lifetime', seconds),
  }),
  14: part({ nonce: rest('Nonce') }),
  24: part({
    length: uint(8, 'Prefix length', { as: 'prefix.length' }),
    flags: uint(8, 'Flags', { as: 'route_info.flag', hex: 2 }),
    preference: uint(2, 'Preference', {
      as: 'route_info.flag.route_preference',
      at: 'flags',
      skip: 3,
      names: preferenceNames,
    }),
    route_lifetime: uint(32, 'Lifetime', { skip: 3, ...seconds }),
  }),
  25: part({ lifetime: uint(32, 'Lifetime', { as: 'rdnss.lifetime', skip: 16, ...seconds }) }),
  31: part({ lifetime: uint(32, 'Lifetime', { as: 'dnssl.lifetime', skip: 16, ...seconds }) }),
};

const linkAddress = (side: string): FieldInfo =>
  valueField('icmpv6.opt.linkaddr', 'Link-layer address', 'bytes', {
    also: [`icmpv6.opt.${side}_linkaddr`],
    print: (address) => formatHexBytes(address as Uint8Array, ':'),
  });
const fields = {
  option: valueField('icmpv6.opt', 'Option', 'none'),
  source: linkAddress('src'),
  target: linkAddress('target'),
  prefix: valueField('icmpv6.opt.prefix', 'Prefix', 'ipv6'),
  server: valueField('icmpv6.opt.rdnss', 'Server', 'ipv6'),
  domain: valueField('icmpv6.opt.dnssl', 'Domain', 'string'),
};

export const optionParts = [head, unknown, ...Object.values(bodies)];
export const optionValues = Object.values(fields);

const optionBytes = (bytes: Uint8Array, at: number): number => bytes[at + 1] * UNIT_BYTES;

/** Where the options say that they end; -1 if one has no length, which makes the message invalid. */
export function optionsEnd(bytes: Uint8Array, start: number, limit: number): number {
  let at = start;
  for (; at + 2 <= limit; at += optionBytes(bytes, at)) if (optionBytes(bytes, at) === 0) return -1;
  return at;
}

/** Each option's start and end. */
function* optionsIn(bytes: Uint8Array, start: number, limit: number): Generator<[number, number]> {
  for (let at = start; at + 2 <= limit; at += optionBytes(bytes, at)) {
    yield [at, Math.min(limit, at + Math.max(2, optionBytes(bytes, at)))];
    if (optionBytes(bytes, at) === 0) return;
  }
}

export function findOption(
  bytes: Uint8Array,
  start: number,
  limit: number,
  type: number,
): [number, number] | undefined {
  return [...optionsIn(bytes, start, limit)].find(([at]) => bytes[at] === type);
}

export function linkAddressText(bytes: Uint8Array, [at, end]: [number, number]): string {
  return formatHexBytes(bytes.subarray(at + 2, end), ':');
}

function listDomains({ bytes }: Packet, start: number, end: number, sink: PartSink): void {
  for (let at = start; at < end && bytes[at] > 0; at++) {
    const [first, labels] = [at, [] as string[]];
    for (; at < end && bytes[at] > 0; at += 1 + bytes[at])
      labels.push(readText(bytes, at + 1, Math.min(end, at + 1 + bytes[at])));
    if (at < end) sink.value(fields.domain, labels.join('.'), first, at + 1 - first);
  }
}

function listBody(packet: Packet, at: number, end: number, sink: PartSink): void {
  const { bytes } = packet;
  const type = bytes[at];
  const listAt = at + UNIT_BYTES;
  if (type === OptionType.source || type === OptionType.target) {
    const text = `Link-layer address: ${linkAddressText(bytes, [at, end])}`;
    const field = type === OptionType.source ? fields.source : fields.target;
    return sink.value(field, bytes.subarray(at + 2, end), at + 2, end - at - 2, text);
  }
  if (type !== OptionType.redirected) sink.add(bodies[type] ?? unknown, at + 2, end - at - 2);
  if (type === OptionType.domains) listDomains(packet, listAt, end, sink);
  if (type === OptionType.servers)
    for (let server = listAt; server < end; server += 16)
      addValue(sink, packet, fields.server, [server, 16], end);
  if (type === OptionType.route && end > listAt && end === at + optionBytes(bytes, at)) {
    // The prefix is sent without the zeros that end it.
    const prefix = new Uint8Array(16);
    prefix.set(bytes.subarray(listAt, Math.min(end, listAt + 16)));
    sink.value(fields.prefix, formatIpv6(prefix, 0), listAt, end - listAt);
  }
}

export function listNeighbourOptions(packet: Packet, start: number, limit: number, sink: PartSink): void {
  for (const [at, end] of optionsIn(packet.bytes, start, limit)) {
    const type = packet.bytes[at];
    const inside = sink.branch(
      fields.option,
      undefined,
      at,
      end - at,
      `Option: ${typeNames[type] ?? `type ${type}`}`,
    );
    inside.add(head, at);
    if (end > at + 2) listBody(packet, at, end, inside);
  }
}
