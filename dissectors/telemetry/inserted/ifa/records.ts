/** The three layouts of a 32-byte hop record. */
import { layout, uint, type Layout } from '../../../core';

export const RECORD_BYTES = 32;
export const NS_PER_SECOND = 1e9;
export const SPEEDS_GBPS = [10, 25, 40, 50, 100, 200, 400];
/** In place of NVIDIA's top two bytes of seconds: the queue is given in bytes, and the time has no seconds. */
export const QUEUE_IN_BYTES = 0x8000;
export const CELL_BYTES = 256;

const hop = { name: 'ifa.hop', title: 'Hop', type: 'none' } as const;
const inNs = { unit: 'ns' };
const describe = (h: { device_id: number; ingress_port: number; egress_port: number }): string =>
  `Device: ${h.device_id}, Ports: ${h.ingress_port} → ${h.egress_port}`;

const ttl = uint(8, 'IP time to live');
const ingress_port = uint(16, 'Ingress port');
const egress_port = uint(16, 'Egress port');
const rx_nsec = uint(32, 'Received, within the second', inNs);

export const trident3 = layout({
  ...hop,
  fields: {
    lns: uint(4, 'Local namespace'),
    device_id: uint(20, 'Device'),
    ttl,
    speed: uint(4, 'Egress speed', {
      explain: (code) =>
        code === 0 ? '10 Gb/s, or not set' : code in SPEEDS_GBPS ? `${SPEEDS_GBPS[code]} Gb/s` : undefined,
    }),
    congestion: uint(2, 'Congestion, as ECN bits'),
    queue_id: uint(6, 'Queue'),
    rx_sec: uint(20, 'Received, seconds'),
    egress_port,
    ingress_port,
    rx_nsec,
    residence_raw: uint(32, 'Residence time, as sent'),
    opaque1: uint(32, 'Opaque word 1', { hex: 8 }),
    opaque2: uint(32, 'Opaque word 2', { hex: 8 }),
    opaque3: uint(32, 'Opaque word 3', { hex: 8 }),
  },
  derived: {
    // Trident 3 adds a second.
    residence_ns: {
      ...inNs,
      title: 'Residence time',
      after: 'residence_raw',
      value: (h) => h.residence_raw % NS_PER_SECOND,
    },
  },
  heading: describe,
});

const state = { template: uint(3, 'Template'), congestion: uint(5, 'Congestion') };
const queued = { ttl, queue_id: uint(8, 'Queue'), rx_sec_high: uint(16, 'Received, seconds above 32 bits') };
const rx_sec = uint(32, 'Received, seconds');
const times = { rx_nsec, tx_nsec: uint(32, 'Sent, within the second', inNs) };

export const probeRecord = layout({
  ...hop,
  fields: {
    device_id: uint(32, 'Device'),
    ...state,
    spare1: uint(8, 'Spare', { as: 'spare', hex: 2 }),
    ...queued,
    rx_sec,
    ...times,
    spare2: uint(16, 'Spare', { as: 'spare', hex: 4 }),
    ingress_port,
    egress_port,
    spare3: uint(32, 'Spare', { as: 'spare', hex: 8 }),
  },
  heading: describe,
});

const inBytes = { rx_sec_high: QUEUE_IN_BYTES };

export const nvidia = layout({
  ...hop,
  fields: {
    device_id: uint(30, 'Device'),
    port_type: uint(2, 'Port type'),
    ...state,
    tx_bytes_high: uint(8, 'Bytes sent, above 32 bits'),
    ...queued,
    queue_bytes_high: uint(16, 'Queue length in bytes, above 16 bits', { when: inBytes }),
    rx_sec: { ...rx_sec, at: 'queue_bytes_high', unless: inBytes },
    ...times,
    queue_bytes: uint(16, 'Queue length in bytes, low 16 bits', { when: inBytes }),
    queue_cells: uint(16, 'Queue length', {
      at: 'queue_bytes',
      unless: inBytes,
      unit: `cells of ${CELL_BYTES} bytes`,
    }),
    ingress_port,
    egress_port,
    tx_bytes: uint(32, 'Bytes sent, low 32 bits'),
  },
  heading: (h) => `${describe(h)} [experimental]`,
});

export const recordLayouts: Readonly<Record<'trident3' | 'probe' | 'nvidia', Layout>> = {
  trident3,
  probe: probeRecord,
  nvidia,
};

export type RecordName = keyof typeof recordLayouts;
