import type { LayerVisitor } from '../../dissectors/core/generate';
import { Packet } from '../../dissectors/core/packet';
import { linkType } from '../../dissectors/tables';
import type { Figures } from '../figures/figures';
import { FileError } from '../support/errors';

/** Visits the layers of frames without building their trees. */
export class LayerWalker {
  readonly packet: Packet;

  constructor(private readonly figures: Figures) {
    this.packet = new Packet(figures.capture.registry);
  }

  walk(frame: number, visit: LayerVisitor): void {
    const { frames, reader, name } = this.figures.capture;
    const record = reader.readAt(frames.offset.get(frame))?.record;
    if (!record) throw new FileError(`${name} has changed since it was opened. Open it again.`);
    const { bytes, start, capturedBytes, wireBytes, source } = record;
    this.packet.dissect(bytes, start, capturedBytes, wireBytes, linkType.lookup(source.linkType), visit);
  }
}
