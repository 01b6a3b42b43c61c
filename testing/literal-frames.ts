/** Literal frames for dissector tests. Nothing here uses the product's encoder. */
import { builtInProtocols } from '../dissectors';
import { PacketContext } from '../dissectors/core/context';
import { forEachNode, labelOf, printedValue } from '../dissectors/core/node';
import { Packet } from '../dissectors/core/packet';
import { Registry } from '../dissectors/core/registry';
import { summarise } from '../dissectors/core/summary';
import { buildTree } from '../dissectors/core/tree';
import { ethernet } from '../dissectors/link/ethernet';
import { parseSettings } from '../engine/settings';

/** Joins bytes and hexadecimal text, in which white space is ignored. */
export const bytesOf = (...pieces) =>
  Uint8Array.from(
    Buffer.concat(
      pieces.map((piece) =>
        typeof piece === 'string' ? Buffer.from(piece.replace(/\s/g, ''), 'hex') : piece,
      ),
    ),
  );

export const hex = (value, bytes) => value.toString(16).padStart(2 * bytes, '0');

export const MACS = '02000000000b 02000000000a';
export const IPV4_ADDRESSES = '0a000001 0a000002';
export const IPV6_ADDRESSES = 'fd000000000000000000000000000001 fd000000000000000000000000000002';

export const overEthernet = (type, ...payload) => bytesOf(MACS, hex(type, 2), ...payload);

export function ipv4Packet(protocol, ...payload) {
  const body = bytesOf(...payload);
  return bytesOf(
    '452a',
    hex(20 + body.length, 2),
    '0000 4000 40',
    hex(protocol, 1),
    '0000',
    IPV4_ADDRESSES,
    body,
  );
}

export function ipv6Packet(next, ...payload) {
  const body = bytesOf(...payload);
  return bytesOf('62a00000', hex(body.length, 2), hex(next, 1), '40', IPV6_ADDRESSES, body);
}

export function udpDatagram(port, ...payload) {
  const body = bytesOf(...payload);
  return bytesOf('c123', hex(port, 2), hex(8 + body.length, 2), '0000', body);
}

export const overIpv4 = (...contents) => overEthernet(0x0800, ipv4Packet(...contents));
export const overIpv6 = (...contents) => overEthernet(0x86dd, ipv6Packet(...contents));

const defaultPacket = new Packet(new Registry(builtInProtocols));

/** `fields` has each filter name's values as `-T fields` prints them; `labels` the lines of the tree. */
export function decode(
  bytes,
  {
    wireBytes = bytes.length,
    route = ethernet.route,
    context = new PacketContext(),
    settings = [],
    packet = settings.length > 0
      ? new Packet(new Registry(builtInProtocols, parseSettings(settings)))
      : defaultPacket,
  } = {},
) {
  const frame = { bytes, wireBytes, route, context };
  const tree = buildTree(packet, frame);
  const nodes = [];
  const fields = {};
  forEachNode(tree, (node) => {
    nodes.push(node);
    for (const name of [node.field.name, ...(node.field.also ?? [])])
      fields[name] = name in fields ? `${fields[name]},${printedValue(node)}` : printedValue(node);
  });
  const node = (name) => nodes.find(({ field }) => field.name === name);
  return { tree, nodes, node, fields, labels: nodes.map(labelOf), summary: summarise(packet, frame) };
}

/** Spares tests a long common start of filter names. */
export const prefixed = (prefix, values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [`${prefix}.${key}`, String(value)]));
