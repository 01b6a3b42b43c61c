import { acceptsDatagram, oneMessage } from '../../application/datagram';
import { NO_ROUTE, protocol, readWord, type Trace, type TraceFormat } from '../../core';
import { chained, type Quote } from '../../core/protocol';
import { udpPort } from '../../tables';
import { AddressType } from './sflow-codes';
import { sflowParts, word } from './sflow-layouts';
import { PacketSamples } from './sflow-samples';
import { readDatagram, sflowFields } from './sflow-tree';

const SFLOW_PORT = 6343;
const VERSION = 5;

export const sflowFormat: TraceFormat = {
  name: 'sflow',
  title: 'sFlow',
  nodesAreAddresses: true,
  settings: [],
};

const samples = new PacketSamples();
const isOnItsPort = acceptsDatagram(8, () => true);

/** A node id cannot hold an IPv6 address, so this keeps one agent's sub-agents apart from another's. */
function scopeOf(bytes: Uint8Array, at: number, length: number): number {
  let hash = 0;
  for (let index = 0; index < length; index++) hash = Math.imul(hash ^ bytes[at + index], 0x01000193);
  return hash >>> 2;
}

function fillTrace(trace: Trace, bytes: Uint8Array): void {
  const { agentAt, agentBytes } = samples;
  const hop = trace.addHop();
  // The sub-agent follows the address.
  hop.node = readWord(bytes, agentBytes === 4 ? agentAt : agentAt + agentBytes) >>> 0;
  if (agentBytes !== 4) trace.scope = scopeOf(bytes, agentAt, agentBytes);
  hop.ingressPort = samples.ingressPort;
  hop.egressPort = samples.egressPort;
  hop.dropReason = samples.dropReason;
  hop.queueId = samples.queueId;
  hop.residenceNs = samples.delayNs;
  hop.queueDepth = samples.queueBytes;
  hop.start = samples.start;
  hop.length = samples.end - samples.start;
  trace.queueUnit = 'bytes';
  trace.subjectRoute = samples.headerRoute;
  trace.subjectStart = samples.headerStart;
  trace.subjectEnd = samples.headerEnd;
}

export const sflow = protocol({
  name: 'sflow',
  prefix: 'sflow_245',
  title: 'sFlow',
  column: 'sFlow',
  spec: 'sFlow version 5',
  on: [udpPort.claim(SFLOW_PORT)],
  fields: {
    version: word('Version'),
    agenttype: word('Agent address type', { names: { 0: 'Unknown', 1: 'IPv4', 2: 'IPv6' } }),
  },
  // Collectors take NetFlow on the same port.
  accepts: (h, packet) => h.version === VERSION && h.agenttype <= AddressType.ipv6 && isOnItsPort(h, packet),
  ...oneMessage(readDatagram),
  readTraces(h, { bytes }, traces) {
    samples.begin(h, bytes);
    while (samples.next()) fillTrace(traces.add(sflowFormat, 'report'), bytes);
  },
  quote(h, { bytes }) {
    const quotes: Quote[] = [];
    samples.begin(h, bytes);
    while (samples.next()) {
      const { headerRoute: route, headerStart: start, headerEnd: end } = samples;
      if (route !== NO_ROUTE) quotes.push({ route, start, end });
    }
    return chained(quotes);
  },
  parts: sflowParts,
  values: sflowFields,
});
