import type { Clock } from './clock';
import { endsOf, type SimPacket } from './packet';
import { mix, type Random } from './random';
import type { FabricSpec } from './scenario';

const MARK_FROM = 0.2;
const MARK_ALWAYS = 0.8;
/** Preamble, frame check sequence and the gap between frames. */
const FRAMING_BYTES = 24;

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

  constructor(
    private readonly fabric: Fabric,
    private readonly gbps: number,
    private readonly onStart: ((packet: SimPacket) => void) | undefined,
    private readonly onFarEnd: (packet: SimPacket) => void,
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
    const isData = this.priority.length === 0;
    const packet = (isData ? this.data : this.priority).shift();
    this.busy = packet !== undefined;
    if (!packet) return;
    const bytes = hooks.wireBytes(packet);
    if (isData) this.dataBytes -= bytes;
    const sendingNs = Math.ceil(((bytes + FRAMING_BYTES) * 8) / this.gbps);
    clock.after(sendingNs, () => this.sendNext());
    clock.after(sendingNs + spec.linkDelayNs, () => this.onFarEnd(packet));
    this.onStart?.(packet);
  }
}

/** A two-tier leaf-spine network that picks each packet's spine by a hash of its entropy value. */
export class Fabric {
  private readonly ports = new Map<string, Port>();

  constructor(
    readonly spec: FabricSpec,
    readonly clock: Clock,
    private readonly random: Random,
    readonly hooks: FabricHooks,
  ) {}

  send(packet: SimPacket): void {
    const { source } = endsOf(packet);
    const depart = (leaving: SimPacket): void => this.hooks.onDeparture(leaving);
    this.port(`host ${source}`, this.spec.linkGbps, (arrived) => this.atSourceLeaf(arrived), depart).enqueue(
      packet,
    );
  }

  private spineOf(source: number, destination: number, entropy: number): number {
    return mix(mix(source * 65_536 + destination) + entropy) % this.spec.spines;
  }

  private leafOf(host: number): number {
    return Math.floor(host / this.spec.hostsPerLeaf);
  }

  private atSourceLeaf(packet: SimPacket): void {
    const { source, destination } = endsOf(packet);
    if (this.leafOf(source) === this.leafOf(destination)) return this.atDestinationLeaf(packet);
    const spine = this.spineOf(source, destination, packet.entropy);
    const uplink = this.port(`up ${this.leafOf(source)} ${spine}`, this.spineGbps(spine), (arrived) =>
      this.atSpine(arrived, spine),
    );
    this.forward(packet, uplink, 'fabric');
  }

  private atSpine(packet: SimPacket, spine: number): void {
    const leaf = this.leafOf(endsOf(packet).destination);
    const downlink = this.port(`down ${spine} ${leaf}`, this.spineGbps(spine), (arrived) =>
      this.atDestinationLeaf(arrived),
    );
    this.forward(packet, downlink, 'fabric');
  }

  private atDestinationLeaf(packet: SimPacket): void {
    const toHost = this.port(`edge ${endsOf(packet).destination}`, this.spec.linkGbps, (arrived) =>
      this.hooks.onArrival(arrived),
    );
    this.forward(packet, toHost, 'last-hop');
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

  private port(
    name: string,
    gbps: number,
    onFarEnd: (packet: SimPacket) => void,
    onStart?: (packet: SimPacket) => void,
  ): Port {
    if (!this.ports.has(name)) this.ports.set(name, new Port(this, gbps, onStart, onFarEnd));
    return this.ports.get(name)!;
  }
}
