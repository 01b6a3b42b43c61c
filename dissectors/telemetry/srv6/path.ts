/** The tree of a packet's intended path. */
import { formatIpv6, valueField, type FieldInfo, type Header, type Packet, type PartSink } from '../../core';
import { Chain } from '../../ip/ipv6-chain';
import { Form, StampPlace, wrapsStack } from '../path-tracing/locate';
import { blocksSetting, describeBlock } from './blocks';
import { intendedRoute } from './route';

const FIRST_LOCAL_CSID = 0xe000;

const fields = {
  path: valueField('srv6.path', 'Intended path', 'none'),
  segment: valueField('srv6.path.segment', 'Intended segment', 'string'),
  visited: valueField('srv6.path.visited', 'Segments behind the packet', 'uint'),
  next: valueField('srv6.path.next', 'Next segment', 'string'),
  block: valueField('srv6.block', 'Locator block', 'string'),
  guessed: valueField(
    'srv6.block.guessed',
    'The block and its 16-bit CSIDs are a guess from a well-known prefix; srv6.blocks would confirm it',
    'none',
    { severity: 'note' },
  ),
  csid: valueField('srv6.csid', 'CSID in the destination', 'uint', {
    hex: 4,
    explain: (csid) =>
      csid > 0xffff
        ? undefined
        : `by convention ${csid < FIRST_LOCAL_CSID ? 'a node' : 'a link or table of the node that reads it'}`,
  }),
};

export const pathValues: readonly FieldInfo[] = Object.values(fields);

/** The way from a Path Tracing sink to its collector is no part of the probe's path. */
function leadsToCollector(h: Header, packet: Packet): boolean {
  const chain = new Chain().after(packet.bytes, h.start, h.limit);
  const stamp = new StampPlace();
  stamp.search(packet, chain, h.limit);
  return stamp.form !== Form.none && wrapsStack(packet, chain, h.limit);
}

/** `h` is an IPv6 header. */
export function listIntendedPath(h: Header, packet: Packet, outside: PartSink): void {
  const route = intendedRoute(packet, h.start, h.limit);
  if (!route || leadsToCollector(h, packet)) return;
  const { segments, visited, inDestination } = route;
  const text = [
    visited === undefined ? 'Intended path from here on, not measured' : 'Intended path, not measured',
    segments.some(({ block }) => block?.flavour === 'replace') ? ' [experimental]' : '',
  ].join('');
  const sink = outside.branch(fields.path, undefined, h.payloadStart - 16, 16, text);
  for (const { address } of segments) sink.generated(fields.segment, formatIpv6(address, 0));
  if (visited !== undefined) sink.generated(fields.visited, visited);
  sink.generated(fields.next, formatIpv6(inDestination[0].address, 0));
  for (const { csid } of inDestination)
    if (csid)
      sink.generated(
        fields.csid,
        csid.reduce((number, byte) => number * 256 + byte, 0),
      );
  const blocks = segments.flatMap(({ block, address }) => (block ? describeBlock(block, address) : []));
  for (const block of new Set(blocks)) sink.generated(fields.block, block);
  const chosen = packet.settings.get(blocksSetting);
  if (segments.some(({ block }) => block && !chosen.includes(block))) sink.generated(fields.guessed);
}
