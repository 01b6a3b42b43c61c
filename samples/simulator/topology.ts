import type { FabricSpec } from './scenario';

const FIRST_LEAF_ID = 100;
const FIRST_SPINE_ID = 1000;
const FIRST_UPLINK = 49;

/** The sending side of a link. */
export interface PortIdentity {
  /** Undefined for a host's adapter. */
  readonly node?: number;
  readonly port: number;
  /** Unique in the whole fabric, and never 0. */
  readonly interfaceId: number;
  /** The number of the port at the link's other end. */
  readonly farPort: number;
  readonly gbps: number;
  readonly nodeName: string;
  readonly portName: string;
}

export const hostName = (host: number): string => `host${host}`;

/** Numbers and names the ports of a leaf-spine fabric. */
export class Topology {
  constructor(private readonly spec: FabricSpec) {}

  leafOf(host: number): number {
    return Math.floor(host / this.spec.hostsPerLeaf);
  }

  fromHost(host: number): PortIdentity {
    const slot = host % this.spec.hostsPerLeaf;
    return {
      port: 1,
      interfaceId: this.interfaceId(this.leafOf(host), 2 * slot),
      farPort: 1 + slot,
      gbps: this.spec.linkGbps,
      nodeName: hostName(host),
      portName: 'eth0',
    };
  }

  toHost(host: number): PortIdentity {
    const adapter = this.fromHost(host);
    return {
      node: FIRST_LEAF_ID + this.leafOf(host),
      port: adapter.farPort,
      interfaceId: adapter.interfaceId + 1,
      farPort: adapter.port,
      gbps: adapter.gbps,
      nodeName: `leaf${this.leafOf(host)}`,
      portName: `to-${adapter.nodeName}`,
    };
  }

  uplink(leaf: number, spine: number): PortIdentity {
    const { hostsPerLeaf, slowSpineGbps, linkGbps } = this.spec;
    return {
      node: FIRST_LEAF_ID + leaf,
      port: Math.max(FIRST_UPLINK, hostsPerLeaf + 1) + spine,
      interfaceId: this.interfaceId(leaf, 2 * (hostsPerLeaf + spine)),
      farPort: 1 + leaf,
      gbps: (spine === 0 && slowSpineGbps) || linkGbps,
      nodeName: `leaf${leaf}`,
      portName: `to-spine${spine}`,
    };
  }

  downlink(leaf: number, spine: number): PortIdentity {
    const uplink = this.uplink(leaf, spine);
    return {
      node: FIRST_SPINE_ID + spine,
      port: uplink.farPort,
      interfaceId: uplink.interfaceId + 1,
      farPort: uplink.port,
      gbps: uplink.gbps,
      nodeName: `spine${spine}`,
      portName: `to-${uplink.nodeName}`,
    };
  }

  /** Each leaf has a block of ids, with two for each of its links. */
  private interfaceId(leaf: number, offset: number): number {
    return 1 + leaf * 2 * (this.spec.hostsPerLeaf + this.spec.spines) + offset;
  }
}
