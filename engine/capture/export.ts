/** Writes chosen frames of a capture as a new file. */
import type { Capture } from '../index/capture';
import { reread } from '../packets/reread';
import { PcapExport } from './export-pcap';
import { PcapngExport } from './export-pcapng';
import { storedRecordOf } from './erf-records';
import { Pieces } from './pieces';

export type ExportFormat = 'pcap' | 'pcapng';

/**
 * The file's bytes, in pieces that the consumer may keep. `frames` is read as the pieces are, so a `UserError`
 * for a frame that the format cannot hold may come after some pieces. pcap has no room for comments.
 */
export function* capturePieces(
  capture: Capture,
  frames: Iterable<number>,
  format: ExportFormat,
): Iterable<Uint8Array> {
  const { reader, annotations } = capture;
  const pieces = new Pieces();
  const output =
    format === 'pcap'
      ? new PcapExport(reader, pieces)
      : new PcapngExport(reader, pieces, capture.paths.length > 1);
  for (const frame of frames) {
    const found = reread(capture, frame);
    const comments = annotations.comments.get(frame) ?? found.comments;
    output.add(frame, { ...found, record: storedRecordOf(found), comments });
    if (pieces.hasFullPiece) yield* pieces.takeFull();
  }
  output.finish();
  yield* pieces.takeAll();
}
