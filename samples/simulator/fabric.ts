import type { Clock } from './clock';
import { endsOf, type SimPacket } from './packet';
import { mix, type Random } from './random';
import type { FabricSpec } from './scenario';

const MARK_FROM = 0.2;
const MARK_ALWAYS = 0.8;
/** Preamble, frame check sequence and the gap between frames. */
const FRAMING_BYTES = 24;
const MAX_OVERTAKING_BYTES = 16_384;

export const spineOf = (spec: FabricSpec, source: number, destination: number, entropy: number): number =>
  mix(mix(source * 65_536 + destination) + entropy) % spec.spines;

export interface FabricHooks {
  wireBytes(packet: SimPacket): number;
  /** The packet starts to leave its source host. */
  onDeparture(packet: SimPacket): void;
  onArrival(packet: SimPacket): void;
}

/** One direction of a link, with a data queue and a priority queue for everything else. */
class Port {
  dataBytes = 0;
  private readonly data: SimPacket[] = [];
  private readonly priority: SimPacket[] = [];
  private busy = false;
  /** Priority bytes sent since the waiting data last had a turn. */
  private overtakingBytes = 0;

  constructor(
    private readonly fabric: Fabric,
    private readonly gbps: number,
    private readonly onFarEnd: (packet: SimPacket) => void,
    private readonly onStart?: (packet: SimPacket) => void,
  ) {}

  enqueue(packet: SimPacket): void {
    if (packet.kind === 'data' && !packet.trimmed) {
      this.data.push(packet);
      this.dataBytes += this.fabric.hooks.wireBytes(packet);
    } else this.priority.push(packet);
    if (!this.busy) this.sendNext();
  }

  private sendNext(): void {
    const { clock, hooks, spec } = this.fabric;
    // Under strict priority, stubs could fill a slow link, and their resends be trimmed, for ever.
    const isData = this.priority.length === 0 || this.overtakingBytes > MAX_OVERTAKING_BYTES;
    const packet = (isData ? this.data : this.priority).shift();
    this.busy = packet !== undefined;
    if (!packet) return;
    const bytes = hooks.wireBytes(packet);
    if (isData) this.dataBytes -= bytes;
    this.overtakingBytes = isData || this.data.length === 0 ? 0 : this.overtakingBytes + bytes;
    const sendingNs = Math.ceil(((bytes + FRAMING_BYTES) * 8) / this.gbps);
    clock.after(sendingNs, () => this.sendNext());
    clock.after(sendingNs + spec.linkDelayNs, () => this.onFarEnd(packet));
    this.onStart?.(packet);
  }
}

/** A two-tier leaf-spine network that picks each packet's spine by a hash of its entropy value. */
export class Fabric {
  /** By host, or by `leaf * spines + spine`. Each is made when it is first used. */
  private readonly fromHosts: Port[] = [];
  private readonly uplinks: Port[] = [];
  private readonly downlinks: Port[] = [];
  private readonly toHosts: Port[] = [];

  constructor(
    readonly spec: FabricSpec,
    readonly clock: Clock,
    private readonly random: Random,
    readonly hooks: FabricHooks,
  ) {}

  send(packet: SimPacket): void {
    const port = (this.fromHosts[endsOf(packet).source] ??= new Port(
      this,
      this.spec.linkGbps,
      (arrived) => this.atSourceLeaf(arrived),
      (leaving) => this.hooks.onDeparture(leaving),
    ));
    port.enqueue(packet);
  }

  private leafOf(host: number): number {
    return Math.floor(host / this.spec.hostsPerLeaf);
  }

  private atSourceLeaf(packet: SimPacket): void {
    const { source, destination } = endsOf(packet);
    const leaf = this.leafOf(source);
    if (leaf === this.leafOf(destination)) return this.atDestinationLeaf(packet);
    const spine = spineOf(this.spec, source, destination, packet.entropy);
    const port = (this.uplinks[leaf * this.spec.spines + spine] ??= new Port(
      this,
      this.spineGbps(spine),
      (arrived) => this.atSpine(arrived, spine),
    ));
    this.forward(packet, port, 'fabric');
  }

  private atSpine(packet: SimPacket, spine: number): void {
    const leaf = this.leafOf(endsOf(packet).destination);
    const port = (this.downlinks[leaf * this.spec.spines + spine] ??= new Port(
      this,
      this.spineGbps(spine),
      (arrived) => this.atDestinationLeaf(arrived),
    ));
    this.forward(packet, port, 'fabric');
  }

  private atDestinationLeaf(packet: SimPacket): void {
    const port = (this.toHosts[endsOf(packet).destination] ??= new Port(this, this.spec.linkGbps, (arrived) =>
      this.hooks.onArrival(arrived),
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

  private spineGbps(spine: number): number {
    return (spine === 0 && this.spec.slowSpineGbps) || this.spec.linkGbps;
  }
}
