/** What follows the payload of an Ethernet frame: padding, a trailer and the frame check sequence. */
import crc32 from 'crc-32';
import {
  booleanSetting,
  choiceSetting,
  readUint16,
  readWord,
  valueField,
  type FieldInfo,
  type Header,
  type Packet,
  type PartSink,
} from '../core';
import { ChecksumStatus, checksumStatusNames } from '../ip/checksum';

const FCS_BYTES = 4;
const MIN_FRAME_BYTES = 60;

const fcsSetting = choiceSetting(
  'eth.fcs',
  'Whether Ethernet frames end in a frame check sequence, where the file does not say. The heuristic takes the last four bytes that no protocol accounts for.',
  ['heuristic', 'never', 'always'],
  { 'according to heuristic': 'heuristic' },
);
const checkSetting = booleanSetting('eth.check_fcs', 'Verify the Ethernet frame check sequence.', false);
export const trailerSettings = [fcsSetting, checkSetting];

export const trailerFields = {
  padding: valueField('eth.padding', 'Padding', 'bytes'),
  trailer: valueField('eth.trailer', 'Trailer', 'bytes'),
  fcs: valueField('eth.fcs', 'Frame check sequence', 'uint', { hex: 8 }),
  status: valueField('eth.fcs.status', 'FCS status', 'uint', { names: checksumStatusNames }),
  bad: valueField('eth.fcs_bad', 'Bad frame check sequence', 'none', { severity: 'error' }),
};

const UNKNOWN = -1;

/** What the file or the user says, or `UNKNOWN`. A frame in a tunnel has none. */
function statedFcsBytes(frame: Header, packet: Packet): number {
  if (frame.start !== packet.outerLinkStart) return 0;
  if (packet.declaredFcsBytes >= 0) return packet.declaredFcsBytes;
  const choice = packet.settings.get(fcsSetting);
  return choice === 'heuristic' ? UNKNOWN : choice === 'always' ? FCS_BYTES : 0;
}

export function endBeforeFcs(frame: Header, packet: Packet): number {
  const stated = statedFcsBytes(frame, packet);
  return stated > 0 ? frame.end - stated : frame.end;
}

function addBytes(field: FieldInfo, packet: Packet, start: number, end: number, sink: PartSink): void {
  if (start < end) sink.value(field, packet.bytes.subarray(start, end), start, end - start);
}

/** Adds the zeros that fill a frame up to the least size, and returns where they end. */
function listPadding(frameStart: number, end: number, packet: Packet, start: number, sink: PartSink): number {
  const fillEnd = frameStart + MIN_FRAME_BYTES;
  // Anything but zeros may be a tap's timestamp, which must not be split in two.
  if (start >= fillEnd || end < fillEnd || packet.bytes.subarray(start, fillEnd).some(Boolean)) return start;
  addBytes(trailerFields.padding, packet, start, fillEnd, sink);
  return fillEnd;
}

function listFcs(frame: Header, packet: Packet, isGuess: boolean, sink: PartSink): void {
  const at = frame.end - FCS_BYTES;
  const stored = readWord(packet.bytes, at) >>> 0;
  const text = `Frame check sequence: 0x${stored.toString(16).padStart(8, '0')}`;
  sink.value(trailerFields.fcs, stored, at, FCS_BYTES, isGuess ? `${text} (inferred from its place)` : text);
  if (!packet.settings.get(checkSetting))
    return sink.generated(trailerFields.status, ChecksumStatus.unverified);
  // The sequence goes out lowest byte first.
  const sent = new DataView(packet.bytes.buffer, packet.bytes.byteOffset).getInt32(at, true);
  const isGood = sent === crc32.buf(packet.bytes.subarray(frame.start, at));
  sink.generated(trailerFields.status, isGood ? ChecksumStatus.good : ChecksumStatus.bad);
  if (!isGood) sink.generated(trailerFields.bad);
}

export function listFrameEnd(frame: Header, packet: Packet, start: number, sink: PartSink): void {
  const stated = statedFcsBytes(frame, packet);
  const trailerStart = listPadding(
    frame.start,
    Math.min(frame.limit, endBeforeFcs(frame, packet)),
    packet,
    start,
    sink,
  );
  const isGuess =
    stated === UNKNOWN &&
    frame.end - frame.start >= MIN_FRAME_BYTES + FCS_BYTES &&
    frame.end - trailerStart >= FCS_BYTES;
  const fcsBytes = isGuess ? FCS_BYTES : Math.max(0, stated);
  const hasFcs = fcsBytes === FCS_BYTES && frame.end - FCS_BYTES >= start;
  addBytes(
    trailerFields.trailer,
    packet,
    trailerStart,
    Math.min(frame.limit, frame.end - (hasFcs ? FCS_BYTES : 0)),
    sink,
  );
  if (hasFcs && frame.limit === frame.end) listFcs(frame, packet, isGuess, sink);
}

const ETHERNET_HEADER_BYTES = 14;
const TAG_BYTES = 4;
const TAG_TYPES = [0x8100, 0x88a8, 0x9100];

/** Passes back over the tags before this one. */
function frameStartOf(tag: Header, { bytes, start }: Packet): number {
  let first = tag.start;
  while (
    first - ETHERNET_HEADER_BYTES > start &&
    TAG_TYPES.includes(readUint16(bytes, first - TAG_BYTES - 2))
  )
    first -= TAG_BYTES;
  return first - ETHERNET_HEADER_BYTES;
}

/** The `listLeftover` of a VLAN tag, which has a trailer field of its own. */
export function tagLeftover(
  trailer: FieldInfo,
): (tag: Header, packet: Packet, start: number, sink: PartSink) => void {
  return (tag, packet, start, sink) => {
    const trailerStart = listPadding(frameStartOf(tag, packet), tag.limit, packet, start, sink);
    addBytes(trailer, packet, trailerStart, tag.limit, sink);
  };
}
