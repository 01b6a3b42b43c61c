export interface FabricSpec {
  readonly spines: number;
  readonly hostsPerLeaf: number;
  readonly linkGbps: number;
  readonly linkDelayNs: number;
  /** Of each switch port's data queue. Marking starts at a fifth of it and is certain at four fifths. */
  readonly queueBytes: number;
  /** What a switch does with a packet that does not fit. */
  readonly overflow: 'trim' | 'drop';
  /** The speed of the links of spine 0, where they are slower. */
  readonly slowSpineGbps?: number;
}

export type StampName = 'hpcc' | 'ioam' | 'int' | 'path-tracing';

export interface WireSpec {
  readonly ip: 4 | 6;
  /** Directly over IP, in place of UDP. */
  readonly native: boolean;
  readonly crc: boolean;
  readonly vlan?: number;
  readonly snapLength: number;
  readonly trimBytes: number;
  /** The trimming switch leaves the IP length as it was. */
  readonly staleIpLength: boolean;
  /**
   * In-band telemetry. It takes no time on a link and no room in a queue, and its bytes come on top of
   * `snapLength` and `trimBytes`, so the run is the same with any stamp or none.
   */
  readonly stamp?: StampName;
  readonly dscp: {
    readonly data: number;
    readonly trimmed: number;
    readonly lastHop: number;
    readonly control: number;
  };
}

export interface TransportSpec {
  readonly control: 'window' | 'credit';
  readonly mtu: number;
  readonly messageBytes: number;
  readonly entropyValues: number;
  /** Packets that a sender may have out at the start. */
  readonly initialWindow: number;
  /** One ACK answers up to this many packets. */
  readonly ackEvery: number;
}

export interface TransferSpec {
  /** Hosts are numbered from 0, leaf by leaf. */
  readonly from: number;
  readonly to: number;
  readonly bytes: number;
  readonly startNs?: number;
  /** How often the transfer is made. Each time closes its PDC and reuses the ids. */
  readonly rounds?: number;
}

export interface Scenario {
  readonly seed: number;
  readonly fabric: FabricSpec;
  readonly wire: WireSpec;
  readonly transport: TransportSpec;
  readonly transfers: readonly TransferSpec[];
  readonly tap: 'senders' | 'receivers';
}

export const DEFAULT_FABRIC: FabricSpec = {
  spines: 4,
  hostsPerLeaf: 4,
  linkGbps: 400,
  linkDelayNs: 500,
  queueBytes: 200_000,
  overflow: 'trim',
};

export const DEFAULT_WIRE: WireSpec = {
  ip: 4,
  native: false,
  crc: true,
  snapLength: 128,
  trimBytes: 128,
  staleIpLength: false,
  dscp: { data: 26, trimmed: 11, lastHop: 21, control: 46 },
};

export const DEFAULT_TRANSPORT: TransportSpec = {
  control: 'window',
  mtu: 4096,
  messageBytes: 262_144,
  entropyValues: 32,
  initialWindow: 60,
  ackEvery: 2,
};
