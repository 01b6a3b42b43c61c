import type { LayerVisitor } from '../../dissectors/core/generate';
import type { Packet } from '../../dissectors/core/packet';
import type { Capture } from '../index/capture';
import { FrameWalk, type Walker } from '../packets/frame-walk';

/** Visits the layers of frames, reassembled ones included. The headers that an ICMP error quotes are no traffic. */
export class LayerWalker {
  readonly packet: Packet;
  private readonly place: { readonly capture: Capture; frame: number };
  private readonly frameWalk: FrameWalk;
  private readonly walker: Walker;

  constructor(capture: Capture, visit: LayerVisitor) {
    this.place = { capture, frame: 0 };
    this.frameWalk = new FrameWalk(this.place);
    const packet = (this.packet = this.frameWalk.packet);
    this.walker = {
      visit: (protocol, header) => (packet.isQuoted ? undefined : visit(protocol, header)),
      endBuffer() {},
      wantsMessages: false,
      keepsBytes: false,
    };
  }

  walk(frame: number): void {
    this.place.frame = frame;
    this.frameWalk.run(this.walker);
  }
}
