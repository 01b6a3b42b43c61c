import { DEFAULT_FABRIC, DEFAULT_TRANSPORT, DEFAULT_WIRE, type Scenario } from './simulator/scenario';

const MEBIBYTE = 1024 * 1024;
const base = { fabric: DEFAULT_FABRIC, wire: DEFAULT_WIRE, transport: DEFAULT_TRANSPORT };

/** The runs behind the shipped samples, by file name. `catalogue.json` tells their stories. */
export const SAMPLE_SCENARIOS: Readonly<Record<string, Scenario>> = {
  'synthetic-incast.pcap': {
    ...base,
    seed: 1,
    tap: 'receivers',
    transport: { ...DEFAULT_TRANSPORT, initialWindow: 48 },
    transfers: [4, 9, 13, 18, 22, 27].map((from, order) => ({
      from,
      to: 0,
      bytes: MEBIBYTE,
      startNs: order * 300,
    })),
  },
  'synthetic-slow-link.pcap': {
    ...base,
    seed: 2,
    tap: 'senders',
    fabric: { ...DEFAULT_FABRIC, slowSpineGbps: 100, queueBytes: 100_000 },
    transport: { ...DEFAULT_TRANSPORT, entropyValues: 16 },
    transfers: [0, 1, 2].map((from) => ({ from, to: from + 4, bytes: 2 * MEBIBYTE, startNs: from * 500 })),
  },
  'synthetic-healthy.pcap': {
    ...base,
    seed: 3,
    tap: 'receivers',
    fabric: { ...DEFAULT_FABRIC, spines: 8 },
    transport: { ...DEFAULT_TRANSPORT, entropyValues: 64, initialWindow: 72, ackEvery: 4 },
    transfers: [0, 1, 2, 3].map((from) => ({
      from,
      to: from + 4,
      bytes: 2 * MEBIBYTE,
      startNs: from * 1000,
    })),
  },
};
