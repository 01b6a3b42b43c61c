/** pcap and pcapng files built from the formats' layouts, apart from the product's writer. */
import { bytesOf } from './literal-frames';

/** Writers of each structure in one byte order. */
export function fileParts(littleEndian) {
  const integer = (bytes) => (value) => {
    const big = bytesOf(
      BigInt.asUintN(8 * bytes, BigInt(value))
        .toString(16)
        .padStart(2 * bytes, '0'),
    );
    return littleEndian ? big.reverse() : big;
  };
  const [u16, u32, u64] = [2, 4, 8].map(integer);
  const padded = (bytes) => bytesOf(bytes, new Uint8Array(-bytes.length & 3));
  function block(type, ...pieces) {
    const body = padded(bytesOf(...pieces));
    return bytesOf(u32(type), u32(body.length + 12), body, u32(body.length + 12));
  }
  return {
    u16,
    u32,
    u64,
    block,
    pcapHeader: ({ magic = 0xa1b2c3d4, snapLength = 65535, linkType = 1 } = {}) =>
      bytesOf(u32(magic), u16(2), u16(4), u64(0), u32(snapLength), u32(linkType)),
    pcapRecord: (bytes, { seconds = 1760000000, fraction = 0, wireBytes = bytes.length } = {}) =>
      bytesOf(u32(seconds), u32(fraction), u32(bytes.length), u32(wireBytes), bytes),
    option: (code, value) => bytesOf(u16(code), u16(value.length), padded(value)),
    section: (major = 1) => block(0x0a0d0d0a, u32(0x1a2b3c4d), u16(major), u16(0), u64(-1)),
    interfaceBlock: (linkType = 1, ...options) => block(1, u16(linkType), u16(0), u32(0), ...options),
    packetBlock: (bytes, { id = 0, ticks = 0n, options = [] } = {}) =>
      block(
        6,
        u32(id),
        u32(ticks >> 32n),
        u32(ticks),
        u32(bytes.length),
        u32(bytes.length),
        padded(bytes),
        ...options,
      ),
    simpleBlock: (bytes) => block(3, u32(bytes.length), bytes),
  };
}

/** Frames a microsecond apart. Each is its bytes, or `{ bytes, wireBytes }` for one that was snapped. */
export function pcapOf(frames) {
  const { pcapHeader, pcapRecord } = fileParts(true);
  const records = frames.map((frame, fraction) =>
    pcapRecord(frame.bytes ?? frame, { fraction, wireBytes: frame.wireBytes }),
  );
  return bytesOf(pcapHeader(), Buffer.concat(records));
}

/** An Ethernet record. `fraction` counts 2^-32 seconds. */
export function erfRecord(frame, { seconds = 1760000000, fraction = 0, port = 0, type = 2 } = {}) {
  const [little, big] = [fileParts(true), fileParts(false)];
  const lengths = bytesOf(big.u16(18 + frame.length), big.u16(0), big.u16(frame.length));
  return bytesOf(
    little.u32(fraction),
    little.u32(seconds),
    Uint8Array.of(type, 4 | port),
    lengths,
    '0000',
    frame,
  );
}
