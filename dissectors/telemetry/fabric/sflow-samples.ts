/** Steps through a datagram's packet samples without allocating, for traces and the quoted header. */
import { NO_ROUTE, readWord, type Header, type Route } from '../../core';
import {
  AddressType,
  FlowRecord,
  InterfaceFormat,
  INTERNAL_INTERFACE,
  routeOfHeader,
  SampleType,
} from './sflow-codes';
import { packetHeader, sampleLayouts } from './sflow-layouts';

export const TAG_BYTES = 8;
/** After the version and the address type. */
const AGENT_AT = 8;
/** The sub-agent, sequence number, uptime and number of samples. */
const AFTER_AGENT_BYTES = 16;

const wordAt = (bytes: Uint8Array, at: number): number => readWord(bytes, at) >>> 0;
const known = (word: number): number => (word === 0xffffffff ? NaN : word);

export const addressBytesOf = (type: number): number =>
  type === AddressType.ipv4 ? 4 : type === AddressType.ipv6 ? 16 : 0;

/** 0 is an interface that the agent does not know. */
const portOf = (format: number, value: number): number =>
  format === InterfaceFormat.single && value !== 0 && value !== INTERNAL_INTERFACE ? known(value) : NaN;

export class PacketSamples {
  agentAt = 0;
  agentBytes = 0;
  /** The sample's own bytes. */
  start = 0;
  end = 0;
  ingressPort = NaN;
  egressPort = NaN;
  dropReason = NaN;
  queueId = NaN;
  delayNs = NaN;
  queueBytes = NaN;
  headerRoute: Route = NO_ROUTE;
  headerStart = 0;
  headerEnd = 0;
  private bytes: Uint8Array = new Uint8Array(0);
  private limit = 0;
  private left = 0;

  begin({ start, limit }: Header, bytes: Uint8Array): this {
    this.bytes = bytes;
    this.limit = limit;
    this.agentAt = start + AGENT_AT;
    this.agentBytes = addressBytesOf(readWord(bytes, start + 4));
    this.end = this.agentAt + this.agentBytes + AFTER_AGENT_BYTES;
    this.left = this.end <= limit ? wordAt(bytes, this.end - 4) : 0;
    return this;
  }

  /** Moves to the next sample that holds a packet header; false if there is none. */
  next(): boolean {
    const { bytes } = this;
    while (this.left > 0 && this.end + TAG_BYTES <= this.limit) {
      this.left--;
      const start = (this.start = this.end);
      const type = wordAt(bytes, start);
      this.end = Math.min(this.limit, start + TAG_BYTES + wordAt(bytes, start + 4));
      if (type !== SampleType.flow && type !== SampleType.expandedFlow && type !== SampleType.discard)
        continue;
      const recordsAt = start + TAG_BYTES + sampleLayouts[type]!.fixedBytes;
      if (recordsAt > this.end) continue;
      this.readPorts(type, recordsAt - 4);
      if (this.readRecords(recordsAt)) return true;
    }
    return false;
  }

  /** The interfaces are the last fields before the number of records, which is at `at`. */
  private readPorts(type: number, at: number): void {
    const { bytes } = this;
    const last = wordAt(bytes, at - 4);
    const before = wordAt(bytes, at - 8);
    if (type === SampleType.discard) {
      this.ingressPort = portOf(InterfaceFormat.single, wordAt(bytes, at - 12));
      this.egressPort = portOf(InterfaceFormat.single, before);
      this.dropReason = last;
      return;
    }
    const isExpanded = type === SampleType.expandedFlow;
    this.ingressPort = isExpanded
      ? portOf(wordAt(bytes, at - 16), wordAt(bytes, at - 12))
      : portOf(before >>> 30, before & INTERNAL_INTERFACE);
    const format = isExpanded ? before : last >>> 30;
    const value = isExpanded ? last : last & INTERNAL_INTERFACE;
    this.egressPort = portOf(format, value);
    this.dropReason = format === InterfaceFormat.discarded ? value : NaN;
  }

  private readRecords(first: number): boolean {
    const { bytes, end } = this;
    let hasHeader = false;
    this.queueId = this.delayNs = this.queueBytes = NaN;
    for (let at = first, left = wordAt(bytes, first - 4); left > 0 && at + TAG_BYTES <= end; left--) {
      const format = wordAt(bytes, at);
      const body = at + TAG_BYTES;
      at = Math.min(end, body + wordAt(bytes, at + 4));
      if (at - body < 4) continue;
      const word = wordAt(bytes, body);
      if (format === FlowRecord.egressQueue) this.queueId = known(word);
      else if (format === FlowRecord.transitDelay) this.delayNs = known(word);
      else if (format === FlowRecord.queueDepth) this.queueBytes = known(word);
      else if (format === FlowRecord.header && !hasHeader && at - body >= packetHeader.fixedBytes) {
        hasHeader = true;
        this.headerRoute = routeOfHeader(word);
        this.headerStart = body + packetHeader.fixedBytes;
        this.headerEnd = Math.min(at, this.headerStart + wordAt(bytes, this.headerStart - 4));
      }
    }
    return hasHeader;
  }
}
