/** `-w -` behind a pipe that stays open: the capture is written in as many stretches as it arrives in. */
import { CaptureWriter, type ExportFormat } from '../engine/capture/export';
import type { Figures } from '../engine/figures/figures';
import type { Selector } from './filter';

export class CaptureStream {
  seen = 0;
  private lastWritten = 0;
  private writer: CaptureWriter | undefined;

  constructor(
    private readonly selector: Selector,
    private readonly format: ExportFormat,
  ) {}

  *advance(figures: Figures): Generator<Uint8Array> {
    const { capture } = figures;
    const writer = (this.writer ??= new CaptureWriter(capture, this.format));
    const { pieces } = writer;
    const matches = this.selector(figures);
    while (this.seen < capture.frames.count) {
      if (!matches(++this.seen, this.lastWritten)) continue;
      writer.add((this.lastWritten = this.seen));
      if (pieces.hasFullPiece) yield* pieces.takeFull();
    }
    yield* pieces.takeAll();
  }

  *finish(figures: Figures): Generator<Uint8Array> {
    yield* this.advance(figures);
    this.writer!.finish();
    yield* this.writer!.pieces.takeAll();
  }
}
