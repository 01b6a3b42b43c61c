/** Takes packets out of ERF records. As in Wireshark, the ERF header is no part of the frame. */
import type { DerivedBuffer } from '../../dissectors/core/context';
import {
  erf,
  ERF_HEADER_BYTES,
  ERF_LINK_TYPE,
  erfHeaderBytes,
  erfPayloadLinkTypes,
} from '../../dissectors/wrappers/erf';
import { TickClock } from './clock';
import { CaptureRecord, type CaptureInterface, type RereadRecord } from './record';

/** Ticks of 2^-32 seconds. */
export const ERF_CLOCK = new TickClock(0x80 | 32);
const PORTS = 4;

const wordAt = (bytes: Uint8Array, at: number): number =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

/** Rounds to the nearest nanosecond, as a card's nanoseconds were rounded to make these ticks. */
export function stampErf(record: CaptureRecord): void {
  const nanoseconds = Math.round((wordAt(record.bytes, record.start) * 1e9) / 2 ** 32);
  const carry = nanoseconds === 1e9 ? 1 : 0;
  record.seconds = wordAt(record.bytes, record.start + 4) + carry;
  record.nanoseconds = carry ? 0 : nanoseconds;
}

/** The header that was taken off a frame, for its tree. */
export function erfHeaderOf({ record, erfRecord }: RereadRecord): DerivedBuffer[] {
  if (!erfRecord || erfRecord.start === record.start) return [];
  return [
    { title: 'ERF header', bytes: record.bytes.slice(erfRecord.start, record.start), route: erf.route },
  ];
}

/** For writing out: an ERF record whole, and at its own time, since some readers go by the time around it. */
export function storedRecordOf({ record, erfRecord }: RereadRecord): CaptureRecord {
  if (!erfRecord) return record;
  const { seconds, nanoseconds } = record;
  return Object.assign(new CaptureRecord().copyFrom(erfRecord), { seconds, nanoseconds });
}

/** Whether microseconds hold the times of an interface's records. */
export const fitsMicroseconds = ({ clock, linkType }: CaptureInterface): boolean =>
  clock.tickNs % 1000 === 0 && linkType !== ERF_LINK_TYPE;

/** Gives each port of a capture card an interface for each kind of packet that it has seen. */
export class ErfPorts {
  private readonly portsOfCarrier = new Map<CaptureInterface, Map<number, CaptureInterface>>();
  /** In order of appearance, which gives the interfaces their numbers. */
  private readonly seenPorts: number[] = [];

  constructor(private readonly interfaces: CaptureInterface[]) {}

  /** A record too short for its header stays as it is. */
  unwrap(record: CaptureRecord): void {
    const { bytes, start, capturedBytes } = record;
    if (capturedBytes < ERF_HEADER_BYTES) return;
    const headerBytes = erfHeaderBytes(bytes, start, start + capturedBytes);
    if (headerBytes > capturedBytes) return;
    const linkType = erfPayloadLinkTypes[bytes[start + 8] & 0x7f] ?? ERF_LINK_TYPE;
    stampErf(record);
    record.source = this.portOf(record.source, bytes[start + 9] % PORTS, linkType);
    record.wireBytes = (bytes[start + 14] << 8) | bytes[start + 15];
    record.capturedBytes = Math.min(capturedBytes - headerBytes, record.wireBytes);
    record.start += headerBytes;
  }

  private portOf(carrier: CaptureInterface, port: number, linkType: number): CaptureInterface {
    const key = linkType * PORTS + port;
    return this.portsOfCarrier.get(carrier)?.get(key) ?? this.addPort(carrier, port, linkType, key);
  }

  private addPort(carrier: CaptureInterface, port: number, linkType: number, key: number): CaptureInterface {
    if (!this.seenPorts.includes(port)) this.seenPorts.push(port);
    const name = `Port ${'ABCD'[port]} (ERF Interface ${port})`;
    const naming = carrier.section ? {} : { id: this.seenPorts.indexOf(port), name, description: name };
    const source = { ...carrier, ...naming, linkType, clock: ERF_CLOCK, carrier, dropped: undefined };
    const ports = this.portsOfCarrier.get(carrier) ?? new Map<number, CaptureInterface>();
    // The carrier's drops are counted once, and may be announced after its packets.
    if (ports.size === 0) Object.defineProperty(source, 'dropped', { get: () => carrier.dropped });
    this.portsOfCarrier.set(carrier, ports.set(key, source));
    this.interfaces.push(source);
    return source;
  }
}
