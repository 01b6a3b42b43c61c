/** Broadcom's probe: a marker after TCP or UDP, a header, and records. */
import {
  NO_ROUTE,
  protocol,
  readUint16,
  uint,
  uint64,
  type Header,
  type Packet,
  type Protocol,
  type Traces,
} from '../../../core';
import { describePath, tracesOf } from '../path-text';
import { payloadRoute } from '../payload';
import { hasMarker, MARKER_BYTES, markerBytes } from '../settings';
import { addHops, listRecords, rawRecords, type RecordChoice } from './hops';
import { nvidia, probeRecord, RECORD_BYTES } from './records';
import { ifaFormat, probeMarkerSetting, recordSetting } from './settings';

const HEADER_BYTES = 28;
const LENGTH_AT = 22;

const fields = {
  marker: uint64('Marker', { hex: 16 }),
  version: uint(8, 'Version'),
  message_type: uint(8, 'Message type'),
  flags: uint(16, 'Flags', { hex: 4 }),
  request_vector: uint(32, 'Request vector', { hex: 8 }),
  hop_limit: uint(8, 'Hop limit'),
  hop_count: uint(8, 'Hops so far'),
  max_length: uint(16, 'Largest stack allowed', { unit: 'bytes', skip: 16 }),
  current_length: uint(16, 'Length of the records', { unit: 'bytes' }),
  handle: uint(16, 'Sender’s handle'),
  sequence: uint(16, 'Sequence number'),
};

const choiceOf = ({ settings }: Packet): RecordChoice =>
  settings.get(recordSetting) === 'nvidia' ? 'nvidia' : 'probe';

function readTraces(h: Header<typeof fields>, packet: Packet, traces: Traces): void {
  const start = h.start + HEADER_BYTES;
  addHops(traces.add(ifaFormat, 'probe'), choiceOf(packet), packet, start, start + h.current_length, h.limit);
}

export const probe: Protocol = protocol({
  name: 'ifa.probe',
  title: 'Broadcom telemetry probe',
  spec: 'draft-lapukhov-dataplane-probe',
  settings: [probeMarkerSetting],
  fields,
  createFinder(settings) {
    const marker = markerBytes(settings.get(probeMarkerSetting));
    return {
      firstBytes: marker.slice(0, 1),
      find(site, { bytes }) {
        const { start, limit } = site;
        if (!hasMarker(marker, bytes, start, limit)) return;
        if (start + MARKER_BYTES >= limit || bytes[start + MARKER_BYTES] !== 1) return;
        const length = start + LENGTH_AT + 2 <= limit ? readUint16(bytes, start + LENGTH_AT) : 0;
        if (length % RECORD_BYTES === 0 && start + HEADER_BYTES + length <= site.declaredEnd)
          site.accept(probe.route, HEADER_BYTES + length);
      },
    };
  },
  length: (h) => HEADER_BYTES + h.current_length,
  readTraces,
  next: (h, packet) => (packet.insertion.isAt(h.start) ? payloadRoute(packet) : NO_ROUTE),
  heading: (h) => `Seq: ${h.sequence}`,
  summary: (h, packet) =>
    `Probe Seq=${h.sequence}, ${describePath(tracesOf((traces) => readTraces(h, packet, traces))[0])}`,
  parts: [probeRecord, nvidia],
  values: [rawRecords],
  listParts: (h, packet, sink) =>
    listRecords(choiceOf(packet), packet, h.start + HEADER_BYTES, h.payloadStart, sink),
});
