import type { Clock } from './clock';
import type { DataPacket, SimPacket } from './packet';
import type { PortIdentity } from './topology';

/** Preamble, frame check sequence and the gap between frames. */
const FRAMING_BYTES = 24;
const MAX_OVERTAKING_BYTES = 16_384;
/** The end of each link's delay stands for the next switch's pipeline, so that an idle switch takes time too. */
const PIPELINE_NS = 250;
const LOAD_WINDOW_NS = 4000;

export interface PortSurroundings {
  readonly clock: Clock;
  readonly linkDelayNs: number;
  wireBytes(packet: SimPacket): number;
}

/** One direction of a link, with a data queue and a priority queue for everything else. */
export class Port {
  dataBytes = 0;
  private readonly data: SimPacket[] = [];
  private readonly priority: SimPacket[] = [];
  private busy = false;
  /** Priority bytes sent since the waiting data last had a turn. */
  private overtakingBytes = 0;
  private sentBytes = 0;
  /** The time spent sending, in the latest window of `LOAD_WINDOW_NS` and in the one before it. */
  private load = { window: 0, busyNs: 0, earlierBusyNs: 0 };

  constructor(
    private readonly around: PortSurroundings,
    private readonly identity: PortIdentity,
    private readonly onFarEnd: (packet: SimPacket) => void,
    private readonly onStart?: (packet: SimPacket) => void,
  ) {}

  enqueue(packet: SimPacket): void {
    if (packet.kind === 'data') this.noteArrival(packet);
    if (packet.kind === 'data' && !packet.trimmed) {
      this.data.push(packet);
      this.dataBytes += this.around.wireBytes(packet);
    } else this.priority.push(packet);
    if (!this.busy) this.sendNext();
  }

  private sendNext(): void {
    const { clock, linkDelayNs } = this.around;
    // Under strict priority, stubs could fill a slow link, and their resends be trimmed, for ever.
    const isData = this.priority.length === 0 || this.overtakingBytes > MAX_OVERTAKING_BYTES;
    const packet = (isData ? this.data : this.priority).shift();
    this.busy = packet !== undefined;
    if (!packet) return;
    const bytes = this.around.wireBytes(packet);
    if (isData) this.dataBytes -= bytes;
    this.overtakingBytes = isData || this.data.length === 0 ? 0 : this.overtakingBytes + bytes;
    const sendingNs = Math.ceil(((bytes + FRAMING_BYTES) * 8) / this.identity.gbps);
    this.addLoad(sendingNs);
    if (packet.kind === 'data') this.noteDeparture(packet);
    this.sentBytes += bytes;
    clock.after(sendingNs, () => this.sendNext());
    clock.after(sendingNs + linkDelayNs, () => this.onFarEnd(packet));
    this.onStart?.(packet);
  }

  private addLoad(sendingNs: number): void {
    const window = Math.floor(this.around.clock.nowNs / LOAD_WINDOW_NS);
    if (window !== this.load.window) {
      const earlierBusyNs = window === this.load.window + 1 ? this.load.busyNs : 0;
      this.load = { window, busyNs: 0, earlierBusyNs };
    }
    this.load.busyNs += sendingNs;
  }

  private noteArrival({ visits }: DataPacket): void {
    const { clock, linkDelayNs } = this.around;
    visits.push({
      at: this.identity,
      ingressPort: visits.at(-1)?.at.farPort ?? 0,
      ingressNs: clock.nowNs - (visits.length > 0 ? Math.min(PIPELINE_NS, linkDelayNs) : 0),
      bytesAhead: this.dataBytes,
      egressNs: 0,
      bytesBehind: 0,
      sentBytes: 0,
      load: 0,
    });
  }

  private noteDeparture({ visits }: DataPacket): void {
    const visit = visits.at(-1)!;
    visit.egressNs = this.around.clock.nowNs;
    visit.bytesBehind = this.dataBytes;
    visit.sentBytes = this.sentBytes;
    visit.load = Math.min(1, this.load.earlierBusyNs / LOAD_WINDOW_NS);
  }
}
