import type { Clock } from './clock';
import { endsOf, type SimPacket } from './packet';
import { Port, type PortSurroundings } from './port';
import { mix, type Random } from './random';
import type { FabricSpec } from './scenario';
import { Topology } from './topology';

const MARK_FROM = 0.2;
const MARK_ALWAYS = 0.8;

export const spineOf = (spec: FabricSpec, source: number, destination: number, entropy: number): number =>
  mix(mix(source * 65_536 + destination) + entropy) % spec.spines;

export interface FabricHooks {
  wireBytes(packet: SimPacket): number;
  /** The packet starts to leave its source host. */
  onDeparture(packet: SimPacket): void;
  onArrival(packet: SimPacket): void;
}

/** A two-tier leaf-spine network that picks each packet's spine by a hash of its entropy value. */
export class Fabric {
  /** By host, or by `leaf * spines + spine`. Each is made when it is first used. */
  private readonly fromHosts: Port[] = [];
  private readonly uplinks: Port[] = [];
  private readonly downlinks: Port[] = [];
  private readonly toHosts: Port[] = [];
  private readonly topology: Topology;
  private readonly around: PortSurroundings;

  constructor(
    readonly spec: FabricSpec,
    readonly clock: Clock,
    private readonly random: Random,
    readonly hooks: FabricHooks,
  ) {
    this.topology = new Topology(spec);
    this.around = { clock, linkDelayNs: spec.linkDelayNs, wireBytes: (packet) => hooks.wireBytes(packet) };
  }

  send(packet: SimPacket): void {
    const { source } = endsOf(packet);
    const port = (this.fromHosts[source] ??= new Port(
      this.around,
      this.topology.fromHost(source),
      (arrived) => this.atSourceLeaf(arrived),
      (leaving) => this.hooks.onDeparture(leaving),
    ));
    port.enqueue(packet);
  }

  private atSourceLeaf(packet: SimPacket): void {
    const { source, destination } = endsOf(packet);
    const leaf = this.topology.leafOf(source);
    if (leaf === this.topology.leafOf(destination)) return this.atDestinationLeaf(packet);
    const spine = spineOf(this.spec, source, destination, packet.entropy);
    const port = (this.uplinks[leaf * this.spec.spines + spine] ??= new Port(
      this.around,
      this.topology.uplink(leaf, spine),
      (arrived) => this.atSpine(arrived, spine),
    ));
    this.forward(packet, port, 'fabric');
  }

  private atSpine(packet: SimPacket, spine: number): void {
    const leaf = this.topology.leafOf(endsOf(packet).destination);
    const port = (this.downlinks[leaf * this.spec.spines + spine] ??= new Port(
      this.around,
      this.topology.downlink(leaf, spine),
      (arrived) => this.atDestinationLeaf(arrived),
    ));
    this.forward(packet, port, 'fabric');
  }

  private atDestinationLeaf(packet: SimPacket): void {
    const { destination } = endsOf(packet);
    const port = (this.toHosts[destination] ??= new Port(
      this.around,
      this.topology.toHost(destination),
      (arrived) => this.hooks.onArrival(arrived),
    ));
    this.forward(packet, port, 'last-hop');
  }

  private forward(packet: SimPacket, port: Port, place: 'fabric' | 'last-hop'): void {
    packet.hops++;
    if (packet.kind === 'data' && !packet.trimmed) {
      const fill = port.dataBytes / this.spec.queueBytes;
      if (port.dataBytes + this.hooks.wireBytes(packet) > this.spec.queueBytes) {
        if (this.spec.overflow === 'drop') return;
        packet.trimmed = place;
      } else if (this.random.fraction() < (fill - MARK_FROM) / (MARK_ALWAYS - MARK_FROM))
        packet.marked = true;
    }
    port.enqueue(packet);
  }
}
