import { FileError } from '../support/errors';
import { describeForeignFile } from './foreign';
import { isPcapMagic, PCAP_HEADER_BYTES, PcapReader } from './pcap';
import { PCAPNG_BYTE_ORDER_MAGIC, PCAPNG_HEADER_BYTES, PcapngReader } from './pcapng';
import { Block } from './pcapng-blocks';
import type { RecordReader } from './record';
import type { ByteSource } from './source';

/** Enough for every signature; tar's ends at byte 262. */
const SNIFFED_BYTES = 512;

/** Chooses the reader by the first bytes, never by the extension. */
export function openReader(source: ByteSource, name: string): RecordReader {
  const head = new Uint8Array(SNIFFED_BYTES);
  const length = source.read(head, 0, SNIFFED_BYTES, 0);
  const view = new DataView(head.buffer);
  const requireHeader = (bytes: number): void => {
    if (length < bytes)
      throw new FileError(`${name} is cut short: it ends inside its header, before any packet.`);
  };
  if (isPcapMagic(view, 0)) {
    requireHeader(PCAP_HEADER_BYTES);
    return new PcapReader(source);
  }
  if (view.getUint32(0) === Block.section) {
    requireHeader(PCAPNG_HEADER_BYTES);
    if ([view.getUint32(8), view.getUint32(8, true)].includes(PCAPNG_BYTE_ORDER_MAGIC))
      return new PcapngReader(source);
  }
  throw new FileError(`${name} is ${describeForeignFile(name, head.subarray(0, length))}`);
}
