import { FileError } from '../support/errors';
import { DecompressedSource } from './compression/decompressed-source';
import { isCompressed, MAGIC_BYTES } from './compression/streams';
import { MAX_COMPRESSION_LAYERS } from './limits';
import { openReader } from './open';
import type { Pace } from './pace';
import type { FileLabel, RecordReader } from './record';
import type { ByteSource } from './source';
import { FileWindow } from './window';

/** One file of a capture, with what it takes to get at its content. */
export class CaptureFile {
  private readonly layers: DecompressedSource[] = [];

  constructor(
    readonly stored: ByteSource,
    readonly label: FileLabel,
    private readonly pace: Pace,
    private readonly readAheadBytes: number,
  ) {}

  get content(): ByteSource {
    return this.layers.at(-1) ?? this.stored;
  }

  /** Such as `gzip`; undefined for a plain file. */
  get compression(): string | undefined {
    return this.layers.flatMap((layer) => [...layer.methods]).join(', ') || undefined;
  }

  /** A reader at the start. Undefined while the header is yet to come; throws if this is no capture. */
  openReader(): RecordReader | undefined {
    for (;;) {
      const head = new FileWindow(this.content, MAGIC_BYTES);
      if (!head.has(MAGIC_BYTES) && this.content.mayGrow) return undefined;
      if (!isCompressed(head)) break;
      if (this.layers.length === MAX_COMPRESSION_LAYERS) {
        throw new FileError(
          `${this.label.name} is compressed more than ${MAX_COMPRESSION_LAYERS} times over. Decompress it first.`,
        );
      }
      this.layers.push(new DecompressedSource(this.content, this.pace));
    }
    return openReader({ source: this.content, file: this.label, readAheadBytes: this.readAheadBytes });
  }

  close(): void {
    for (const source of [...this.layers, this.stored]) source.close();
  }
}
