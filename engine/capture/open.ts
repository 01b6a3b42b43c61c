import { FileError } from '../support/errors';
import { ErfReader, looksLikeErf } from './erf';
import type { ReaderInput } from './file-reader';
import { describeForeignFile } from './foreign';
import { isPcapMagic, PCAP_HEADER_BYTES, PcapReader } from './pcap';
import { PCAPNG_BYTE_ORDER_MAGIC, PCAPNG_HEADER_BYTES, PcapngReader } from './pcapng';
import { Block } from './pcapng-blocks';
import type { RecordReader } from './record';
import { FileWindow } from './window';

/** Enough for every signature; tar's ends at byte 262. */
const SNIFFED_BYTES = 512;

/**
 * Chooses the reader by the first bytes, never by the extension. Undefined while a source that may grow has
 * too few of them.
 */
export function openReader(input: ReaderInput): RecordReader | undefined {
  const { source, file } = input;
  const head = new FileWindow(source, SNIFFED_BYTES);
  const mayGetMore = !head.has(SNIFFED_BYTES) && source.mayGrow;
  const { view, available } = head;
  const isPcap = isPcapMagic(view, 0);
  const isPcapng = view.getUint32(0) === Block.section;
  if (isPcap && available >= PCAP_HEADER_BYTES) return new PcapReader(input);
  const hasByteOrder = [view.getUint32(8), view.getUint32(8, true)].includes(PCAPNG_BYTE_ORDER_MAGIC);
  if (isPcapng && available >= PCAPNG_HEADER_BYTES && hasByteOrder) return new PcapngReader(input);
  const isErf = !isPcap && !isPcapng && looksLikeErf(source, file.name);
  if (isErf) return new ErfReader(input);
  if (mayGetMore || isErf === undefined) return undefined;
  if (source.fault && available < PCAPNG_HEADER_BYTES)
    throw new FileError(`Cannot read ${file.name}. ${source.fault}`);
  if ((isPcap || isPcapng) && available < PCAPNG_HEADER_BYTES)
    throw new FileError(`${file.name} is cut short: it ends inside its header, before any packet.`);
  throw new FileError(`${file.name} is ${describeForeignFile(file.name, head.bytes.subarray(0, available))}`);
}
