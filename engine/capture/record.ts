import type { TickClock } from './clock';

/** One source of packets in a file. A pcap file has one; a pcapng section may have many. */
export interface CaptureInterface {
  /** Its number within its pcapng section; absent in pcap. */
  readonly id?: number;
  /** `NO_LINK_TYPE` where nothing says how to decode the bytes. */
  readonly linkType: number;
  /** 0 means no limit. Advisory: records may be longer. */
  readonly snapLength: number;
  readonly clock: TickClock;
  readonly name?: string;
  readonly description?: string;
  /** Packets that the capturing machine says it lost. */
  dropped?: number;
}

export const NO_LINK_TYPE = -1;

/** The record that a reader is at. It is overwritten by the next one, `bytes` included. */
export class CaptureRecord {
  /** Of the record's header in the file. A double, because files pass 4 GiB. */
  offset = 0;
  bytes: Uint8Array = new Uint8Array(0);
  start = 0;
  capturedBytes = 0;
  wireBytes = 0;
  /** Of frame check sequence, within `wireBytes`; undefined where the file does not say. */
  fcsBytes: number | undefined = undefined;
  /** Since 1970; NaN for a record without a timestamp. */
  seconds = 0;
  nanoseconds = 0;
  source!: CaptureInterface;
}

export interface Notice {
  /** `damage`: part of the file could not be read. `note`: all was read, but something is odd. */
  readonly severity: 'damage' | 'note';
  readonly message: string;
}

export interface RecordReader {
  readonly format: 'pcap' | 'pcapng';
  readonly record: CaptureRecord;
  readonly interfaces: readonly CaptureInterface[];
  readonly notices: readonly Notice[];
  /** Bytes of the file behind the reader. */
  readonly position: number;
  /** Moves to the next record; false at the end of the file or at damage. */
  next(): boolean;
  /** Reads a record that `next` has passed, without disturbing it; undefined if the file has changed. */
  readAt(offset: number): RereadRecord | undefined;
}

export interface RereadRecord {
  readonly record: CaptureRecord;
  readonly comments: readonly string[];
  /** Counted from 1; pcapng only. */
  readonly sectionNumber?: number;
}

/** Collects notices, keeping the first of each kind so that a broken file cannot flood the user. */
export class Notices {
  readonly list: Notice[] = [];
  private readonly kinds = new Set<string>();

  has(kind: string): boolean {
    return this.kinds.has(kind);
  }

  add(kind: string, severity: Notice['severity'], message: string): void {
    if (!this.kinds.has(kind)) this.list.push({ severity, message });
    this.kinds.add(kind);
  }

  /** Returns false, as `next` does. */
  stop(message: string): false {
    this.add('stop', 'damage', `${message} The packets before that were read.`);
    return false;
  }

  cutShort(offset: number): false {
    return this.stop(`The file is cut short in the record that starts at byte ${offset}.`);
  }
}

/** The last of the parts, which are in file order, that starts at or before `offset`. */
export function partAt<T extends { readonly offset: number }>(parts: readonly T[], offset: number): T {
  let low = 0;
  for (let high = parts.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (parts[middle].offset <= offset) low = middle;
    else high = middle - 1;
  }
  return parts[low];
}
