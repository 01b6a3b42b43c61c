import { escapeControls } from '../../display/escape';
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatRate,
  formatShare,
  formatUtc,
  UNKNOWN,
} from '../../display/units';
import type { FileDescription, InterfaceDescription } from '../capture/describe';
import type { FrameTable } from '../index/frames';
import { framesUpTo, type FrameList } from './frame-list';
import type { OpenCapture } from './open-capture';

interface Section {
  readonly title: string;
  readonly lines: readonly (readonly [label: string, value: string])[];
}
export type Properties = Section[];

/** A rotated set may have thousands of files, which nobody reads one by one. */
const MAX_SECTIONS = 400;

/** Lines without a value are left out. */
const section = (title: string, lines: (readonly [string, string | null])[]): Section => ({
  title: escapeControls(title),
  lines: lines.flatMap(([label, value]) =>
    value === null ? [] : [[label, value.split(/\r?\n/).map(escapeControls).join('\n')] as const],
  ),
});

const exactBytes = (bytes: number): string =>
  bytes < 1000 ? formatBytes(bytes) : `${formatBytes(bytes)} (${formatCount(bytes)} bytes)`;

function trafficSection(title: string, table: FrameTable, frames: FrameList): Section {
  let [bytes, earliestNs, latestNs] = [0, Infinity, -Infinity];
  for (let index = 0; index < frames.count; index++) {
    const frame = frames.at(index);
    const timeNs = table.timeNs.get(frame);
    bytes += table.wireBytes.get(frame);
    if (timeNs < earliestNs) earliestNs = timeNs;
    if (timeNs > latestNs) latestNs = timeNs;
  }
  const spanNs = latestNs - earliestNs;
  const instant = (timeNs: number): string => (spanNs >= 0 ? formatUtc(table.epochNs(timeNs)!) : UNKNOWN);
  const share = frames.count < table.count ? ` (${formatShare(frames.count, table.count)})` : '';
  return section(title, [
    ['Packets', formatCount(frames.count) + share],
    ['Bytes on the wire', exactBytes(bytes)],
    ['First packet', instant(earliestNs)],
    ['Last packet', instant(latestNs)],
    ['Time span', spanNs >= 0 ? formatDuration(spanNs) : UNKNOWN],
    ['Average packet', frames.count > 0 ? formatBytes(bytes / frames.count) : UNKNOWN],
    [
      'Average rate',
      spanNs > 0
        ? `${formatRate((bytes * 8e9) / spanNs)}, ${formatCount((frames.count * 1e9) / spanNs)} packets/s`
        : UNKNOWN,
    ],
  ]);
}

const interfaceSection = (source: InterfaceDescription, title: string): Section =>
  section(title, [
    ['Name', source.name],
    ['Description', source.description],
    ['Link type', `${source.linkTypeName} (${source.linkType})`],
    ['Snapshot length', source.snapLength === null ? 'none' : `${formatCount(source.snapLength)} bytes`],
    [
      'Clock step',
      source.resolutionNs < 1
        ? `${source.resolutionNs.toPrecision(2)} ns`
        : formatDuration(source.resolutionNs),
    ],
    ['Capture filter', source.filter],
    ['Packets', formatCount(source.packets)],
    ['Dropped', source.dropped === null ? UNKNOWN : formatCount(source.dropped)],
  ]);

function fileSections(file: FileDescription): Section[] {
  return [
    section(file.name, [
      ['Size', exactBytes(file.size)],
      ['Format', file.format ?? UNKNOWN],
      ['Compression', file.compression],
      ['Hardware', file.hardware],
      ['Operating system', file.os],
      ['Application', file.application],
      ...file.comments.map((comment) => ['Comment', comment] as const),
    ]),
    ...file.interfaces.map((source, index) => interfaceSection(source, `Interface ${index} of ${file.name}`)),
  ];
}

export function propertiesOf({ capture, display }: OpenCapture): Properties {
  const { frames } = capture;
  const ofFiles = capture.describe().files.flatMap(fileSections);
  const leftOut = ofFiles.length - MAX_SECTIONS;
  return [
    trafficSection('Captured', frames, framesUpTo(frames.count)),
    ...(display.text ? [trafficSection('Displayed', frames, display.frames)] : []),
    ...ofFiles.slice(0, MAX_SECTIONS),
    ...(leftOut > 0 ? [section(`${formatCount(leftOut)} more files and interfaces are not listed`, [])] : []),
  ];
}
