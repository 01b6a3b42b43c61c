/** `-w -` behind a pipe that stays open: the capture is written in as many stretches as it arrives in. */
import { storedRecordOf } from '../engine/capture/erf-records';
import type { ExportFormat } from '../engine/capture/export';
import { PcapExport } from '../engine/capture/export-pcap';
import { PcapngExport } from '../engine/capture/export-pcapng';
import { Pieces } from '../engine/capture/pieces';
import type { Figures } from '../engine/figures/figures';
import { reread } from '../engine/packets/reread';
import type { Selector } from './filter';

export class CaptureStream {
  seen = 0;
  private lastWritten = 0;
  private readonly pieces = new Pieces();
  private output: PcapExport | PcapngExport | undefined;

  constructor(
    private readonly selector: Selector,
    private readonly format: ExportFormat,
  ) {}

  *advance(figures: Figures): Generator<Uint8Array> {
    const { capture } = figures;
    const { pieces } = this;
    const output = (this.output ??=
      this.format === 'pcap'
        ? new PcapExport(capture.reader, pieces)
        : new PcapngExport(capture.reader, pieces, capture.paths.length > 1));
    const matches = this.selector(figures);
    while (this.seen < capture.frames.count) {
      if (!matches(++this.seen, this.lastWritten)) continue;
      const found = reread(capture, (this.lastWritten = this.seen));
      output.add(this.seen, { ...found, record: storedRecordOf(found) });
      if (pieces.hasFullPiece) yield* pieces.takeFull();
    }
    yield* pieces.takeAll();
  }

  *finish(figures: Figures): Generator<Uint8Array> {
    yield* this.advance(figures);
    this.output!.finish();
    yield* this.pieces.takeAll();
  }
}
