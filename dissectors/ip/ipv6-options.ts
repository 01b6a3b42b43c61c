/** The hop-by-hop and destination options headers. */
import {
  ipv6Address,
  layout,
  layoutsOf,
  listOptions,
  protocol,
  rest,
  uint,
  type Header,
  type Layout,
  type OptionList,
  type Packet,
  type PartSink,
  type Protocol,
  type Traces,
} from '../core';
import { ipProtocol } from '../tables';
import { ioamParts, ioamValues, listIoam, summariseIoam } from '../telemetry/ioam/option';
import { ioamFormat, readIoamTrace } from '../telemetry/ioam/read-trace';
import { isIoamOption } from '../telemetry/ioam/trace-type';
import { isStack } from '../telemetry/path-tracing/locate';
import { pathTracingFormat, readPathTrace } from '../telemetry/path-tracing/read-trace';
import { listStack, stackParts, stackValues, summariseStack } from '../telemetry/path-tracing/stack';
import { listStampOption, stampOptionParts, stampValues } from '../telemetry/path-tracing/stamp';
import { Chain, extensionEnd, NextHeader, optionEnd } from './ipv6-chain';
import { extensionBytes, extensionHead, lengthInBytes } from './ipv6-extensions';
import { optionField, optionHead, optionType, type OptionPlace } from './ipv6-option-head';
import { routingHeader } from './ipv6-routing';

function option(title: string, fields: Layout['specs']): Layout {
  return layout({ name: 'ipv6.opt', type: 'none', title, fields: { ...optionHead.specs, ...fields } });
}

const options: OptionList = {
  uncountedBytes: 2,
  singleByte: {
    0: layout({ name: 'ipv6.opt.pad1', prefix: 'ipv6.opt', type: 'none', title: 'Pad1', fields: optionType }),
  },
  known: {
    0x01: option('PadN', { padn: rest('Padding') }),
    0x04: option('Tunnel encapsulation limit', { tel: uint(8, 'Limit') }),
    0x05: option('Router alert', { router_alert: uint(16, 'Value') }),
    0x1e: option('Experimental', { experimental: rest('Data') }),
    0x30: option('Path MTU', {
      min: uint(16, 'Least MTU', { as: 'pmtu.min', unit: 'bytes' }),
      returned: rest('Returned MTU and flag', { as: 'pmtu.data' }),
    }),
    0xc9: option('Home address', { home: ipv6Address('Address', { as: 'mipv6.home_address' }) }),
    0xc2: option('Jumbo payload', { jumbo: uint(32, 'Payload length', { unit: 'bytes' }) }),
  },
  unknown: option('Option', { unknown: rest('Data') }),
};

const outerChain = new Chain();

/**
 * The routing and destination headers just before the current IPv6 header, where a Path Tracing sink
 * writes. While a hop-by-hop header is read, their views still rest on the outer packet's.
 */
function wrapperOf(packet: Packet): Chain {
  const routing = packet.header(routingHeader);
  const destination = packet.header(destinationOptions);
  const innerAt = packet.network.start;
  let kind: number = NextHeader.none;
  let at = innerAt;
  for (let i = 0; i < 2; i++) {
    if (routing.present && routing.payloadStart === at) {
      kind = NextHeader.routing;
      at = routing.start;
    } else if (destination.present && destination.payloadStart === at) {
      kind = NextHeader.destination;
      at = destination.start;
    }
  }
  return outerChain.from(packet.bytes, kind, at, innerAt);
}

function readTraces(h: Header, packet: Packet, traces: Traces, isHopByHop: boolean): void {
  const b = packet.bytes;
  const end = extensionEnd(b, h.start);
  const limit = h.payloadStart;
  for (let at = h.start + 2; at + 1 < limit;) {
    const next = optionEnd(b, at, limit);
    if (next > end) return;
    if (isIoamOption(b[at])) readIoamTrace(packet, at, next, limit, traces);
    else if (isHopByHop && isStack(packet, at)) readPathTrace(packet, h, at, wrapperOf(packet), traces);
    at = next;
  }
}

function placesOf(h: Header, { bytes }: Packet): OptionPlace[] {
  const places: OptionPlace[] = [];
  for (let start = h.start + 2; start < h.payloadStart;) {
    const end = optionEnd(bytes, start, h.payloadStart);
    places.push({ start, end, limit: Math.min(end, h.payloadStart) });
    start = end;
  }
  return places;
}

/** One that runs past its header has no length to go by. */
const fits = (h: Header, { bytes }: Packet, { start, end, limit }: OptionPlace): boolean =>
  start + 2 <= limit && end <= extensionEnd(bytes, h.start);

function listParts(h: Header, packet: Packet, sink: PartSink, kind: number): void {
  for (const place of placesOf(h, packet)) {
    const isWhole = fits(h, packet, place);
    if (isWhole && isIoamOption(packet.bytes[place.start])) listIoam(packet, place, sink);
    else if (isWhole && kind === NextHeader.hopByHop && isStack(packet, place.start))
      listStack(packet, h, place, wrapperOf(packet), sink);
    else if (!isWhole || !listStampOption(packet, h, kind, place, sink))
      listOptions(options, packet.bytes, place.start, place.limit, sink);
  }
}

function summary(h: Header, packet: Packet, kind: number): string {
  return placesOf(h, packet)
    .filter((place) => fits(h, packet, place))
    .flatMap((place) => {
      if (isIoamOption(packet.bytes[place.start])) return summariseIoam(packet, place);
      const isPath = kind === NextHeader.hopByHop && isStack(packet, place.start);
      return isPath ? summariseStack(packet, h, place, wrapperOf(packet)) : [];
    })
    .join(' · ');
}

function optionsHeader(name: string, title: string, kind: number): Protocol {
  return protocol({
    name,
    title,
    spec: 'RFC 8200, RFC 9486',
    within: 'ipv6',
    on: [ipProtocol.claim(kind)],
    settings: [...ioamFormat.settings, ...pathTracingFormat.settings],
    fields: extensionHead,
    derived: { len_oct: lengthInBytes },
    length: extensionBytes,
    next: (h) => ipProtocol.lookup(h.nxt),
    readTraces: (h, packet, traces) => readTraces(h, packet, traces, kind === NextHeader.hopByHop),
    summary: (h, packet) => summary(h, packet, kind),
    parts: [...layoutsOf(options), optionHead, ...ioamParts, ...stackParts, ...stampOptionParts],
    values: [optionField, ...ioamValues, ...stackValues, ...stampValues],
    listParts: (h, packet, sink) => listParts(h, packet, sink, kind),
  });
}

export const hopByHopOptions = optionsHeader('ipv6.hopopts', 'Hop-by-hop options', NextHeader.hopByHop);
export const destinationOptions = optionsHeader(
  'ipv6.dstopts',
  'Destination options',
  NextHeader.destination,
);
