import { Z_BUF_ERROR, Z_OK, Z_STREAM_END, Z_SYNC_FLUSH, zlibInflate, zlibInflateInit2, ZStream } from 'pako';
import type { FileWindow } from '../window';
import { corrupt, need, wrongChecksum, type Decoding } from './input';

/** The largest window, with 16 added to ask for gzip's header and checksum. */
const GZIP_WINDOW_BITS = 15 + 16;
const PIECE_BYTES = 128 * 1024;
/** Shared, since each piece is used up before any decompressor goes on, and a file may have many members. */
const output = new Uint8Array(PIECE_BYTES);

/** One member. node:zlib is faster, but can work synchronously only on a whole buffer. */
export function* gzipMember(input: FileWindow): Decoding {
  const stream = new ZStream();
  zlibInflateInit2(stream, GZIP_WINDOW_BITS);
  stream.output = output;
  for (;;) {
    stream.input = input.bytes;
    stream.next_in = input.at;
    stream.avail_in = input.available;
    stream.next_out = 0;
    stream.avail_out = PIECE_BYTES;
    const status = zlibInflate(stream, Z_SYNC_FLUSH);
    input.at = stream.next_in;
    yield output.subarray(0, stream.next_out);
    if (status === Z_STREAM_END) return;
    if (status !== Z_OK && status !== Z_BUF_ERROR)
      throw /^incorrect (data|length) check/.test(stream.msg) ? wrongChecksum(input) : corrupt(input);
    if (stream.avail_out > 0) yield* need(input, 1);
  }
}
