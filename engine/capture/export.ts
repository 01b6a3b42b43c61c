/** Writes chosen frames of a capture as a new file. */
import type { Capture } from '../index/capture';
import { reread } from '../packets/reread';
import { PcapExport } from './export-pcap';
import { PcapngExport } from './export-pcapng';
import { storedRecordOf } from './erf-records';
import { Pieces } from './pieces';

export type ExportFormat = 'pcap' | 'pcapng';

/** A file in the making. Its bytes gather in `pieces`, for the caller to take. */
export class CaptureWriter {
  readonly pieces = new Pieces();
  private readonly output: PcapExport | PcapngExport;

  constructor(
    private readonly capture: Capture,
    format: ExportFormat,
  ) {
    const { reader, paths } = capture;
    this.output =
      format === 'pcap'
        ? new PcapExport(reader, this.pieces)
        : new PcapngExport(reader, this.pieces, paths.length > 1);
  }

  add(frame: number): void {
    const found = reread(this.capture, frame);
    const comments = this.capture.annotations.comments.get(frame) ?? found.comments;
    this.output.add(frame, { ...found, record: storedRecordOf(found), comments });
  }

  finish(): void {
    this.output.finish();
  }
}

/**
 * The file's bytes, in pieces that the consumer may keep. `frames` is read as the pieces are, so a `UserError`
 * for a frame that the format cannot hold may come after some pieces. pcap has no room for comments.
 */
export function* capturePieces(
  capture: Capture,
  frames: Iterable<number>,
  format: ExportFormat,
): Iterable<Uint8Array> {
  const writer = new CaptureWriter(capture, format);
  const { pieces } = writer;
  for (const frame of frames) {
    writer.add(frame);
    if (pieces.hasFullPiece) yield* pieces.takeFull();
  }
  writer.finish();
  yield* pieces.takeAll();
}
