/** Real frames for property tests to cut and mutate, found afresh so that a new protocol is among them. */
import { ethernet } from '../dissectors/link/ethernet';
import { linkType } from '../dissectors/tables';
import { Capture } from '../engine/index/capture';
import { decode } from './literal-frames';
import { capturePath, capturesIn } from './outside';

const FOLDERS = ['protocols', 'linktypes', 'made', 'other-formats'];
const MAX_BYTES = 500;
const ETHERNET = 1;

function framesOf(name) {
  const capture = Capture.open(capturePath('formats', name)).indexAll();
  try {
    return Array.from({ length: capture.frames.count }, (_, i) => {
      const { record } = capture.reader.readAt(capture.frames.offset.get(i + 1));
      return {
        name: `${name} #${i + 1}`,
        bytes: record.bytes.slice(record.start, record.start + record.capturedBytes),
        route: record.source.linkType === ETHERNET ? ethernet.route : linkType.lookup(record.source.linkType),
      };
    });
  } finally {
    capture.close();
  }
}

let seeds;

/** Of the whole, well-formed frames, the shortest that shows each field. */
export function referenceSeeds() {
  const shown = new Set();
  return (seeds ??= FOLDERS.flatMap((folder) =>
    capturesIn(`formats/${folder}`, /\.(pcap|pcapng|cap|erf)$/).flatMap((name) =>
      framesOf(`${folder}/${name}`),
    ),
  )
    .filter(({ bytes }) => bytes.length <= MAX_BYTES)
    .toSorted((a, b) => a.bytes.length - b.bytes.length)
    .filter(({ bytes, route }) => {
      const names = Object.keys(decode(bytes, { route }).fields);
      if (names.includes('_ws.malformed') || names.includes('frame.shortened')) return false;
      const before = shown.size;
      for (const name of names) shown.add(name);
      return shown.size > before;
    }));
}
