import { PcapWriter } from '../../engine/capture/pcap-writer';
import { Clock, EPOCH_SECONDS } from './clock';
import { Fabric } from './fabric';
import { FrameEncoder } from './frames';
import { HopTruthKeeper, type HopTruth } from './hop-truth';
import { packetCount } from './messages';
import { isForward, type Connection, type SimPacket } from './packet';
import { Random } from './random';
import { CreditPacer, Receiver } from './receiver';
import type { Scenario, TransferSpec } from './scenario';
import { Sender } from './sender';
import { stampOf } from './stamps';
import { TruthKeeper, type EpisodeTruth, type FlowTruth } from './truth';

const ROUND_GAP_NS = 5000;
/** Links on the longest round trip, and switch queues on the way there. */
const ROUND_TRIP_LINKS = 8;
const QUEUES_ON_PATH = 3;
/** A silent loss waits this many of the longest possible round trips. */
const TIMEOUT_ROUND_TRIPS = 5;
const WRAPPING_SHARE = 0.25;
const FRAMES_PER_PIECE = 8192;

interface Endpoints {
  readonly sender: Sender;
  readonly receiver: Receiver;
  readonly truth: TruthKeeper;
}

/** One seeded run of a scenario: the capture that its tap takes, and the truth about it. */
export class Simulation {
  frames = 0;
  private readonly fabric: Fabric;
  /** Each with its id. The analyzer numbers flows in the order of their first frames. */
  private readonly seen = new Map<TruthKeeper, number>();
  private readonly hops?: HopTruthKeeper;
  private readonly clock = new Clock();
  private readonly random: Random;
  private readonly encoder: FrameEncoder;
  private readonly writer: PcapWriter;
  private readonly endpoints = new WeakMap<Connection, Endpoints>();
  private readonly pacers = new Map<number, CreditPacer>();
  private readonly pdcsUsed = new Map<number, number>();

  constructor(private readonly scenario: Scenario) {
    this.random = new Random(scenario.seed);
    this.encoder = new FrameEncoder(scenario.wire, scenario.transport);
    const stamp = stampOf(scenario.wire);
    this.hops = stamp && new HopTruthKeeper(stamp, scenario.tap);
    this.writer = new PcapWriter(this.encoder.snapLength);
    this.fabric = new Fabric(scenario.fabric, this.clock, this.random, {
      wireBytes: (packet) => this.encoder.wireBytes(packet),
      onDeparture: (packet) => this.onDeparture(packet),
      onArrival: (packet) => this.onArrival(packet),
    });
    for (const transfer of scenario.transfers) {
      const [senderPdc, receiverPdc] = [this.takePdc(transfer.from), this.takePdc(transfer.to)];
      const startPsn =
        this.random.fraction() < WRAPPING_SHARE
          ? 2 ** 32 - 1 - this.random.below(50)
          : this.random.below(2 ** 32);
      const packets = packetCount(transfer.bytes, scenario.transport);
      const { from, to, bytes } = transfer;
      const connection = { from, to, bytes, packets, senderPdc, receiverPdc, startPsn };
      this.clock.after(transfer.startNs ?? 0, () => this.connect(transfer, connection, 1));
    }
  }

  /** Runs to the end, giving the pcap file piece by piece. */
  *run(): Generator<Uint8Array> {
    for (let given = 0; this.clock.tick();) {
      if (this.frames - given < FRAMES_PER_PIECE) continue;
      given = this.frames;
      yield* this.writer.take();
    }
    yield* this.writer.take();
  }

  truth(): { flow: FlowTruth; episodes: EpisodeTruth[] }[] {
    return [...this.seen.keys()].map(({ flow, episodes }) => ({ flow, episodes }));
  }

  hopTruth(): HopTruth {
    return this.hops?.truth() ?? { ports: [], paths: [] };
  }

  private takePdc(host: number): number {
    this.pdcsUsed.set(host, (this.pdcsUsed.get(host) ?? 0) + 1);
    return this.pdcsUsed.get(host)!;
  }

  private connect(transfer: TransferSpec, connection: Connection, round: number): void {
    const { scenario, fabric, random } = this;
    const { transport } = scenario;
    const onClosed = (): void => {
      if (round >= (transfer.rounds ?? 1)) return;
      // A reused PDC must start well away from the PSNs that it last used.
      const startPsn = (connection.startPsn + connection.packets + 2 ** 17 + random.below(2 ** 30)) >>> 0;
      this.clock.after(ROUND_GAP_NS, () => this.connect(transfer, { ...connection, startPsn }, round + 1));
    };
    if (!this.pacers.has(connection.to)) {
      this.pacers.set(
        connection.to,
        new CreditPacer(fabric, Math.ceil((transport.mtu * 1.04 * 8) / scenario.fabric.linkGbps)),
      );
    }
    const firstEntropy = 49_152 + random.below(16_384 - transport.entropyValues);
    const sender = new Sender(connection, transport, fabric, firstEntropy, this.timeoutNs(), onClosed);
    const receiver = new Receiver(connection, transport, fabric, this.pacers.get(connection.to)!);
    this.endpoints.set(connection, { sender, receiver, truth: new TruthKeeper(connection, scenario) });
    sender.pump();
  }

  private timeoutNs(): number | undefined {
    const { overflow, linkDelayNs, queueBytes, linkGbps, slowSpineGbps } = this.scenario.fabric;
    const longestRoundTripNs =
      ROUND_TRIP_LINKS * linkDelayNs + (QUEUES_ON_PATH * queueBytes * 8) / (slowSpineGbps ?? linkGbps);
    return overflow === 'drop' ? Math.ceil(TIMEOUT_ROUND_TRIPS * longestRoundTripNs) : undefined;
  }

  private onDeparture(packet: SimPacket): void {
    if (isForward(packet) === (this.scenario.tap === 'senders')) this.capture(packet);
    if (packet.kind === 'data') this.endpoints.get(packet.connection)!.sender.onDeparture(packet);
  }

  private onArrival(packet: SimPacket): void {
    if (isForward(packet) === (this.scenario.tap === 'receivers')) this.capture(packet);
    const { sender, receiver } = this.endpoints.get(packet.connection)!;
    if (isForward(packet)) receiver.onPacket(packet);
    else sender.onReply(packet);
  }

  private capture(packet: SimPacket): void {
    const { truth } = this.endpoints.get(packet.connection)!;
    if (truth.flow.packets === 0) this.seen.set(truth, this.seen.size + 1);
    this.hops?.see(packet, this.seen.get(truth)!);
    truth.see(packet, ++this.frames, this.clock.nowNs);
    const { kept, wireBytes } = this.encoder.encode(packet);
    this.writer.add(EPOCH_SECONDS, this.clock.nowNs, kept, wireBytes);
  }
}
