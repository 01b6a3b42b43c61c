/** Decodes the pcapng blocks that describe a capture. Each lies whole in a window. */
import { MICROSECONDS, TickClock } from './clock';
import { ticksAt, type Section } from './pcapng-blocks';
import {
  COMMENT,
  INTERFACE_WORDS,
  InterfaceOption,
  readOptions,
  SectionOption,
  STATISTICS_WORDS,
  StatisticsOption,
  textOf,
  textsOf,
  valueOf,
} from './pcapng-options';
import type { CaptureInterface, FileLabel, SectionFacts } from './record';
import type { FileWindow } from './window';

export const MIN_INTERFACE_BLOCK_BYTES = 20;
/** The other kind is compiled code. */
const FILTER_AS_TEXT = 0;

export function readSectionFacts(
  window: FileWindow,
  littleEndian: boolean,
  blockBytes: number,
): SectionFacts {
  const options = readOptions(window, littleEndian, 16, blockBytes);
  return {
    comments: textsOf(options, COMMENT),
    hardware: textsOf(options, SectionOption.hardware).at(0),
    os: textsOf(options, SectionOption.os).at(0),
    application: textsOf(options, SectionOption.application).at(0),
  };
}

export function readInterface(
  window: FileWindow,
  section: Section,
  blockBytes: number,
  file: FileLabel,
): CaptureInterface {
  const { view, at } = window;
  const { littleEndian } = section;
  const options = readOptions(window, littleEndian, 8, blockBytes, INTERFACE_WORDS);
  const filter = options.find(
    ([code, value]) => code === InterfaceOption.filter && value[0] === FILTER_AS_TEXT,
  );
  const fcsLength = valueOf(options, InterfaceOption.fcsLength, 1)?.getUint8(0);
  return {
    file,
    section,
    id: section.interfaces.length,
    linkType: view.getUint16(at + 8, littleEndian),
    snapLength: view.getUint32(at + 12, littleEndian),
    clock: new TickClock(
      valueOf(options, InterfaceOption.resolution, 1)?.getUint8(0) ?? MICROSECONDS,
      Number(valueOf(options, InterfaceOption.offset, 8)?.getBigInt64(0, true) ?? 0),
    ),
    name: textsOf(options, InterfaceOption.name).at(0),
    description: textsOf(options, InterfaceOption.description).at(0),
    filter: filter && textOf(filter[1].subarray(1)),
    // It is specified in bits, and often written in bytes.
    fcsBytes: fcsLength !== undefined && fcsLength >= 8 ? fcsLength >> 3 : fcsLength,
    options,
    packets: 0,
    longestCapturedBytes: 0,
  };
}

/** The counts are totals so far, so a later block replaces an earlier one. */
export function readStatistics(window: FileWindow, section: Section, blockBytes: number): void {
  if (blockBytes < 24) return;
  const { view, at } = window;
  const { littleEndian } = section;
  const source = section.interfaces.at(view.getUint32(at + 8, littleEndian));
  if (!source) return;
  const all = readOptions(window, littleEndian, 12, blockBytes, STATISTICS_WORDS);
  const options = Object.keys(STATISTICS_WORDS).flatMap((wanted) =>
    all.filter(([code, value]) => code === Number(wanted) && value.length === 8).slice(0, 1),
  );
  const drops = Object.values(StatisticsOption).flatMap((code) => valueOf(options, code, 8) ?? []);
  if (drops.length > 0 || source.dropped === undefined)
    source.statistics = { ticks: ticksAt(view, at + 12, littleEndian), options };
  if (drops.length > 0)
    source.dropped = drops.reduce((sum, count) => sum + Number(count.getBigUint64(0, true)), 0);
}
