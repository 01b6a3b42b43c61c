import { Table } from '../index/column';
import { FrameRows } from '../index/frame-rows';
import { KeyMap } from '../index/key-map';

/** 64 KiB in pieces of 128 bytes. It also bounds the work that one fragment can cause. */
export const MAX_FRAGMENTS = 512;
export const MAX_DATAGRAM_BYTES = 65_535;
/** RFC 8200's limit, and within RFC 1122's for IPv4. */
export const MAX_WAIT_NS = 60e9;
/** Well under 65,536, so that a datagram that lost a fragment is given up before its IPv4 identifier returns. */
export const MAX_OPEN_DATAGRAMS = 16_384;

class Fragments extends FrameRows {
  readonly datagram = this.ints();
  readonly offset = this.ints();
  readonly length = this.ints();
  /** The datagram's next fragment by offset, then by arrival. */
  readonly next = this.ints();
}

class Datagrams extends Table {
  readonly first = this.ints();
  readonly fragments = this.ints();
  /** 0 until the last fragment is seen. */
  readonly bytes = this.ints();
  readonly startNs = this.doubles();
  /** 0 until no byte is missing. */
  readonly wholeFrame = this.ints();
  /** Of the fragment at offset 0. */
  readonly protocol = this.ints();
  readonly wireBytes = this.ints();
  /** 1 if the capture lacks some bytes of a fragment. */
  readonly isCut = this.ints();
}

/** Which fragments belong together. It holds no payload: that is read from the file again when wanted. */
export class FragmentTable {
  readonly fragments = new Fragments();
  readonly datagrams = new Datagrams();
  private readonly latest = new KeyMap();

  /** The datagram that still waits for fragments under this key, or a new one. */
  open(source: number, destination: number, id: number, scope: number, timeNs: number): number {
    const { datagrams, latest } = this;
    const known = latest.get(source, destination, id, scope);
    if (known !== 0 && this.isWaiting(known, timeNs)) return known;
    const datagram = datagrams.addRow();
    datagrams.startNs.set(datagram, timeNs);
    latest.set(source, destination, id, scope, datagram);
    return datagram;
  }

  /** True if this fragment makes the datagram whole. */
  add(datagram: number, frame: number, offset: number, length: number, isLast: boolean): boolean {
    const { fragments, datagrams } = this;
    const row = fragments.addRow();
    fragments.frame.set(row, frame);
    fragments.datagram.set(row, datagram);
    fragments.offset.set(row, offset);
    fragments.length.set(row, length);
    this.link(datagram, row);
    if (isLast && datagrams.bytes.get(datagram) === 0) datagrams.bytes.set(datagram, offset + length);
    if (!this.isCovered(datagram)) return false;
    datagrams.wholeFrame.set(datagram, frame);
    return true;
  }

  private isWaiting(datagram: number, timeNs: number): boolean {
    const { datagrams } = this;
    return (
      datagrams.wholeFrame.get(datagram) === 0 &&
      datagrams.fragments.get(datagram) < MAX_FRAGMENTS &&
      datagrams.count - datagram < MAX_OPEN_DATAGRAMS &&
      !(Math.abs(timeNs - datagrams.startNs.get(datagram)) > MAX_WAIT_NS)
    );
  }

  private link(datagram: number, row: number): void {
    const { fragments, datagrams } = this;
    const offset = fragments.offset.get(row);
    let before = 0;
    let after = datagrams.first.get(datagram);
    for (; after !== 0 && fragments.offset.get(after) <= offset; after = fragments.next.get(after))
      before = after;
    fragments.next.set(row, after);
    if (before === 0) datagrams.first.set(datagram, row);
    else fragments.next.set(before, row);
    datagrams.fragments.add(datagram, 1);
  }

  private isCovered(datagram: number): boolean {
    const { fragments, datagrams } = this;
    const bytes = datagrams.bytes.get(datagram);
    if (bytes === 0) return false;
    let covered = 0;
    for (let row = datagrams.first.get(datagram); row !== 0; row = fragments.next.get(row)) {
      if (fragments.offset.get(row) > covered) break;
      covered = Math.max(covered, fragments.offset.get(row) + fragments.length.get(row));
    }
    return covered >= bytes;
  }
}
