import { dissectDerived } from '../../dissectors/core/derived';
import type { LayerVisitor } from '../../dissectors/core/generate';
import type { Packet } from '../../dissectors/core/packet';
import { linkType } from '../../dissectors/tables';
import type { Capture } from '../index/capture';
import { FrameLoader } from '../packets/frame-loader';
import { reread } from '../packets/reread';

/** Visits the layers of frames without building their trees. */
export class LayerWalker {
  readonly packet: Packet;
  private readonly loader: FrameLoader;

  constructor(private readonly capture: Capture) {
    this.loader = FrameLoader.of(capture);
    this.packet = this.loader.packet;
  }

  /** What was reassembled with the frame follows its own layers. The headers that an ICMP error quotes are no traffic. */
  walk(frame: number, visit: LayerVisitor): void {
    const { capture, loader, packet } = this;
    const visitOwn: LayerVisitor = (protocol, header) =>
      packet.isQuoted ? undefined : visit(protocol, header);
    const derived = loader.derivedBuffers(frame);
    const { record } = reread(capture, frame);
    const { bytes, start, capturedBytes, wireBytes, source } = record;
    packet.context = loader.contextOf(frame, record);
    packet.dissect(bytes, start, capturedBytes, wireBytes, linkType.lookup(source.linkType), visitOwn);
    for (const buffer of derived) dissectDerived(packet, buffer, visitOwn);
  }
}
