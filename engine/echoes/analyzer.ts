import { echoPairing, echoTimeNs } from '../../dissectors/control/echo';
import { icmp, IcmpType } from '../../dissectors/control/icmp';
import { icmpv6 } from '../../dissectors/control/icmpv6';
import { Icmpv6Type } from '../../dissectors/control/icmpv6-bodies';
import type { PacketContext } from '../../dissectors/core/context';
import type { Header } from '../../dissectors/core/layout';
import type { Packet } from '../../dissectors/core/packet';
import { readWord } from '../../dissectors/core/read';
import { vlan } from '../../dissectors/link/vlan';
import type { Analyzer } from '../flows/analyzer';
import type { FlowModel } from '../flows/model';
import { FrameRows } from '../index/frame-rows';
import { KeyMap } from '../index/key-map';

const ECHO_HEADER_BYTES = 8;
/** In place of the other frame, for a request to one host. */
const AWAITED = -1;

class Echoes extends FrameRows {
  readonly otherFrame = this.ints();
}

/** Pairs each ping with its first reply. */
export class EchoAnalyzer implements Analyzer {
  private readonly version4: Header<typeof icmp.specs>;
  private readonly version6: Header<typeof icmpv6.specs>;
  private readonly tag: Header<typeof vlan.specs>;
  private readonly requests = new KeyMap();
  /** It comes with the first echo: most captures have none. */
  private echoes?: Echoes;
  private isFinished = false;

  constructor(
    private readonly packet: Packet,
    private readonly model: FlowModel,
  ) {
    this.version4 = packet.header(icmp);
    this.version6 = packet.header(icmpv6);
    this.tag = packet.header(vlan);
  }

  onPacket(): boolean {
    const { version4, version6 } = this;
    if (version4.captured >= ECHO_HEADER_BYTES)
      return this.add(version4, IcmpType.echoRequest, IcmpType.echoReply);
    return (
      version6.captured >= ECHO_HEADER_BYTES &&
      this.add(version6, Icmpv6Type.echoRequest, Icmpv6Type.echoReply)
    );
  }

  finish(): void {
    this.isFinished = true;
  }

  fillContext(frame: number, context: PacketContext): void {
    const row = this.echoes?.rowOf(frame) ?? 0;
    if (row === 0) return;
    const { frames } = this.model;
    const otherFrame = this.echoes!.otherFrame.get(row);
    const timeNs = frames.timeNs.get(frame);
    context.set(echoTimeNs, frames.epochNs(timeNs));
    if (otherFrame > 0)
      context.set(echoPairing, { otherFrame, delayNs: timeNs - frames.timeNs.get(otherFrame) });
    else if (otherFrame === AWAITED && this.isFinished) context.set(echoPairing, null);
  }

  private add(message: Header & { type: number }, requestType: number, replyType: number): boolean {
    if (message.type !== requestType && message.type !== replyType) return false;
    const { packet, model, requests, tag } = this;
    const echoes = (this.echoes ??= new Echoes());
    const row = echoes.addRow();
    echoes.frame.set(row, model.frame);
    const numbers = readWord(packet.bytes, message.start + 4);
    const scope = tag.present ? tag.id : 0;
    if (message.type === requestType) {
      if (!this.goesToGroup()) echoes.otherFrame.set(row, AWAITED);
      requests.set(model.source, model.destination, numbers, scope, row);
      return true;
    }
    const request = requests.get(model.destination, model.source, numbers, scope);
    if (request === 0 || echoes.otherFrame.get(request) > 0) return true;
    echoes.otherFrame.set(request, model.frame);
    echoes.otherFrame.set(row, echoes.frame.get(request));
    return true;
  }

  /** Then replies come from other addresses, and the lack of one from this address says nothing. */
  private goesToGroup(): boolean {
    const { bytes, network } = this.packet;
    return bytes[network.destinationAt] >= (network.addressBytes === 4 ? 224 : 255);
  }
}
