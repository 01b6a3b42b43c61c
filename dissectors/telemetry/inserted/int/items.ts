/** The values that a bit of an instruction bitmap asks for: how each is shown, and what it gives a hop. */
import { readUint16, readWord, valueField, type FieldInfo, type Hop } from '../../../core';

/** What the settings make of raw values. */
export class Units {
  nsPerTick = 1;
  queueScale = 1;
  fullUtilisation = NaN;
}

export interface Item {
  readonly bytes: number;
  /** In wire order, each with its size in bytes. */
  readonly fields: readonly (readonly [key: FieldKey, bytes: number])[];
  /** The top bit marks the bottom of the stack, and is no part of the value. */
  readonly has31Bits?: boolean;
  fill?(hop: Hop, bytes: Uint8Array, at: number, units: Units): void;
}

const TITLES = {
  node_id: 'Node',
  ingress_port: 'Ingress port',
  egress_port: 'Egress port',
  latency: 'Hop latency',
  queue_id: 'Queue',
  queue_occupancy: 'Queue occupancy',
  ingress_timestamp: 'Ingress timestamp',
  egress_timestamp: 'Egress timestamp',
  l2_ingress_port: 'Second-level ingress port',
  l2_egress_port: 'Second-level egress port',
  tx_utilization: 'Egress utilisation',
  buffer_id: 'Buffer',
  buffer_occupancy: 'Buffer occupancy',
  congestion_queue_id: 'Queue of the congestion status',
  congestion: 'Congestion status',
  drop_queue_id: 'Queue of the drop',
  drop_reason: 'Drop reason, the vendor’s code',
  checksum_complement: 'Checksum complement',
  reserved: 'Reserved',
};

export type FieldKey = keyof typeof TITLES;
export type ItemFields = Readonly<Record<FieldKey, FieldInfo>>;

export const itemFields = (prefix: string): ItemFields =>
  Object.fromEntries(
    Object.entries(TITLES).map(([key, title]) => [
      key,
      valueField(`${prefix}.${key}`, title, key.endsWith('timestamp') ? 'uint64' : 'uint'),
    ]),
  ) as ItemFields;

// All ones means that the node has no value.
function word(bytes: Uint8Array, at: number): number {
  const value = readWord(bytes, at);
  return value === -1 ? NaN : value >>> 0;
}

function half(bytes: Uint8Array, at: number): number {
  const value = readUint16(bytes, at);
  return value === 0xffff ? NaN : value;
}

function low(mask: number, bytes: Uint8Array, at: number): number {
  const value = readWord(bytes, at) & mask;
  return value === mask ? NaN : value;
}

const BITS_24 = 0xffffff;
const BITS_31 = 0x7fffffff;
const NS_PER_SECOND = 1e9;

/** Divides in steps of 16 bits, as the whole count is more than a double holds. */
function fillLongTime(hop: Hop, bytes: Uint8Array, at: number, units: Units, isEgress: boolean): void {
  if ((readWord(bytes, at) & readWord(bytes, at + 4)) === -1) return;
  const ticksPerSecond = NS_PER_SECOND / units.nsPerTick;
  let seconds = 0;
  let ticks = 0;
  for (let offset = 0; offset < 8; offset += 2) {
    ticks = ticks * 0x10000 + readUint16(bytes, at + offset);
    const whole = Math.floor(ticks / ticksPerSecond);
    seconds = seconds * 0x10000 + whole;
    ticks -= whole * ticksPerSecond;
  }
  if (isEgress) {
    hop.egressSeconds = seconds;
    hop.egressNs = ticks * units.nsPerTick;
  } else {
    hop.ingressSeconds = seconds;
    hop.ingressNs = ticks * units.nsPerTick;
  }
}

const item = (sizes: Partial<Record<FieldKey, number>>, fill?: Item['fill'], has31Bits = false): Item => ({
  bytes: Object.values(sizes).reduce((sum, size) => sum + size),
  fields: Object.entries(sizes) as [FieldKey, number][],
  has31Bits,
  fill,
});

export const node = item({ node_id: 4 }, (hop, bytes, at) => {
  hop.node = word(bytes, at);
});

export const ports = item({ ingress_port: 2, egress_port: 2 }, (hop, bytes, at) => {
  hop.ingressPort = half(bytes, at);
  hop.egressPort = half(bytes, at + 2);
});

export const latency = item({ latency: 4 }, (hop, bytes, at, units) => {
  hop.residenceNs = word(bytes, at) * units.nsPerTick;
});

export const queue = item({ queue_id: 1, queue_occupancy: 3 }, (hop, bytes, at, units) => {
  hop.queueId = readWord(bytes, at) === -1 ? NaN : bytes[at];
  hop.queueDepth = low(BITS_24, bytes, at) * units.queueScale;
});

export const ingressTime = item({ ingress_timestamp: 4 }, (hop, bytes, at, units) => {
  hop.ingressNs = word(bytes, at) * units.nsPerTick;
});

export const egressTime = item({ egress_timestamp: 4 }, (hop, bytes, at, units) => {
  hop.egressNs = word(bytes, at) * units.nsPerTick;
});

export const longIngressTime = item({ ingress_timestamp: 8 }, (hop, bytes, at, units) =>
  fillLongTime(hop, bytes, at, units, false),
);

export const longEgressTime = item({ egress_timestamp: 8 }, (hop, bytes, at, units) =>
  fillLongTime(hop, bytes, at, units, true),
);

/** These stand in where the first-level ports are absent. */
export const secondPorts = item({ l2_ingress_port: 4, l2_egress_port: 4 }, (hop, bytes, at) => {
  if (Number.isNaN(hop.ingressPort)) hop.ingressPort = word(bytes, at);
  if (Number.isNaN(hop.egressPort)) hop.egressPort = word(bytes, at + 4);
});

export const shortSecondPorts = item({ l2_ingress_port: 2, l2_egress_port: 2 }, (hop, bytes, at) => {
  if (Number.isNaN(hop.ingressPort)) hop.ingressPort = half(bytes, at);
  if (Number.isNaN(hop.egressPort)) hop.egressPort = half(bytes, at + 2);
});

export const utilisation = item({ tx_utilization: 4 }, (hop, bytes, at, units) => {
  hop.utilisation = word(bytes, at) / units.fullUtilisation;
});

export const buffer = item({ buffer_id: 1, buffer_occupancy: 3 }, (hop, bytes, at, units) => {
  hop.bufferOccupancy = low(BITS_24, bytes, at) * units.queueScale;
});

export const drop = item({ drop_queue_id: 1, drop_reason: 1, reserved: 2 }, (hop, bytes, at) => {
  if (Number.isNaN(hop.queueId) && bytes[at] !== 0xff) hop.queueId = bytes[at];
  hop.dropReason = bytes[at + 1];
});

export const congestion = item({ congestion_queue_id: 1, congestion: 3 });
export const checksum = item({ checksum_complement: 4 });
export const reserved = item({ reserved: 4 });

const early = (key: FieldKey, fill?: Item['fill']): Item => item({ [key]: 4 }, fill, true);

/** The eight values of version 0.4, each a word. */
export const earlyItems: readonly Item[] = [
  early('node_id', (hop, bytes, at) => {
    hop.node = low(BITS_31, bytes, at);
  }),
  early('ingress_port', (hop, bytes, at) => {
    hop.ingressPort = low(BITS_31, bytes, at);
  }),
  early('latency', (hop, bytes, at, units) => {
    hop.residenceNs = low(BITS_31, bytes, at) * units.nsPerTick;
  }),
  early('queue_occupancy', (hop, bytes, at, units) => {
    hop.queueDepth = low(BITS_31, bytes, at) * units.queueScale;
  }),
  early('ingress_timestamp', (hop, bytes, at, units) => {
    hop.ingressNs = low(BITS_31, bytes, at) * units.nsPerTick;
  }),
  early('egress_port', (hop, bytes, at) => {
    hop.egressPort = low(BITS_31, bytes, at);
  }),
  early('congestion'),
  early('tx_utilization', (hop, bytes, at, units) => {
    hop.utilisation = low(BITS_31, bytes, at) / units.fullUtilisation;
  }),
];
