import { forEachNode, labelOf, withoutHidden } from '../../dissectors/core/node';
import { escapeControls } from '../../display/escape';
import type { ActionParams, Found } from '../api/types';
import { compileFilter, FrameMatcher } from '../filter';
import { reread } from '../packets/reread';
import { UsageError } from '../support/errors';
import type { OpenCapture } from './open-capture';
import { stepThrough, type Steps } from './tasks';

type Search = ActionParams<'find'>;
/** Where in the frame the search matches, if it does. */
type Test = (frame: number) => Pick<Found, 'offset' | 'label'> | undefined;

export function parseHex(text: string): Buffer {
  const words = text
    .trim()
    .replace(/\b0x/gi, '')
    .split(/[\s:.,-]+/);
  if (!words.every((word) => /^([\da-f]{2})+$/i.test(word)))
    throw new UsageError('Write each byte as two hex digits, such as c6 12 00.');
  return Buffer.from(words.join(''), 'hex');
}

function bytesTest({ capture }: OpenCapture, locate: (bytes: Buffer) => number): Test {
  return (frame) => {
    const { bytes, start, capturedBytes } = reread(capture, frame).record;
    const offset = locate(Buffer.from(bytes.buffer, bytes.byteOffset + start, capturedBytes));
    return offset < 0 ? undefined : { offset };
  };
}

function stringTest(open: OpenCapture, { text, within, matchCase }: Search): Test {
  const fold = (any: string): string => (matchCase ? any : any.toLowerCase());
  const has = (haystack: string): boolean => fold(haystack).includes(fold(text));
  if (within === 'bytes') {
    const wanted = fold(Buffer.from(text).toString('latin1'));
    return bytesTest(open, (bytes) => fold(bytes.toString('latin1')).indexOf(wanted));
  }
  if (within === 'list') {
    return (frame) => {
      const { source, destination, protocol, info } = open.inspector.row(frame);
      return [source, destination, protocol, info].some(has) ? {} : undefined;
    };
  }
  return (frame) => {
    const labels: string[] = [];
    forEachNode(withoutHidden(open.inspector.dissect(open.display.whole, frame).tree), (node) =>
      labels.push(escapeControls(labelOf(node))),
    );
    const label = labels.find(has);
    return label === undefined ? undefined : { label };
  };
}

function testFor(open: OpenCapture, search: Search): Test {
  if (search.kind === 'string') return stringTest(open, search);
  if (search.kind === 'hex') {
    const wanted = parseHex(search.text);
    return bytesTest(open, (bytes) => bytes.indexOf(wanted));
  }
  const matcher = new FrameMatcher(open.display.whole, compileFilter(search.text, open.catalogue));
  return (frame) => (matcher.matches(frame) ? {} : undefined);
}

/** Searches the rows of the list from the one after `after`, round the end and back to it. */
export function* findSteps(open: OpenCapture, search: Search): Steps<Found> {
  const { listing, display } = open;
  const test = testFor(open, search);
  const { count } = listing;
  const { edition } = display;
  const from =
    (search.after === undefined ? null : listing.rowOf(search.after)) ?? (search.by === 1 ? -1 : count);
  let found: Found = { frame: null };
  yield* stepThrough(count, (step) => {
    // Under another filter the rows are other packets.
    if (display.edition !== edition) return true;
    const row = from + search.by * (step + 1);
    const frame = listing.at((row + count) % count);
    const place = test(frame);
    if (place) found = { frame, wrapped: row < 0 || row >= count, ...place };
    return place !== undefined;
  });
  return display.edition === edition ? found : yield* findSteps(open, search);
}
