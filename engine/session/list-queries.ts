/** What the packet list asks. */
import { stringify } from 'csv-stringify/sync';
import { formatCount } from '../../display/units';
import type { ListRow, Page, QueryParams } from '../api/types';
import { lowerBound } from '../figures/timeline';
import { checkFilter, compileFilter, FrameMatcher } from '../filter';
import { reread } from '../packets/reread';
import { UsageError } from '../support/errors';
import { cellReader } from './cells';
import { listOf, type FrameList } from './frame-list';
import type { OpenCapture } from './open-capture';
import { pageOf } from './page';

/** More than this is a job for an export. */
const MAX_COPIED_ROWS = 50_000;

export const commentsOf = ({ capture }: OpenCapture, frame: number): readonly string[] =>
  capture.annotations.comments.get(frame) ?? reread(capture, frame).comments;

function flowFrames({ display }: OpenCapture, flow: number): FrameList {
  const { frames } = display.shown.timeline(display.shown.requireFlow(flow));
  return listOf(frames);
}

/** A rule that passes one of the filter's limits on some packet must not take the list with it. */
function matchesIfItCan(matcher: FrameMatcher, frame: number): boolean {
  try {
    return matcher.matches(frame);
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}

export function listRows(open: OpenCapture, params: QueryParams<'packets'>): Page<ListRow> {
  const { capture, catalogue, display, inspector } = open;
  const frames = params.flow === undefined ? open.listing : flowFrames(open, params.flow);
  const cellsOf = cellReader(open, params.fields, params.time);
  // A rule that names a field which is not known now, such as a plugin's, matches nothing.
  const rules = params.colouring.map((text) =>
    checkFilter(text, catalogue)
      ? undefined
      : new FrameMatcher(display.whole, compileFilter(text, catalogue)),
  );
  return pageOf(params, frames.count, (index) => {
    const row = inspector.row(frames.at(index));
    const rule = rules.findIndex((matcher) => matcher && matchesIfItCan(matcher, row.frame));
    return {
      ...row,
      cells: cellsOf(row),
      rule: rule < 0 ? null : rule,
      marked: capture.annotations.marked.has(row.frame),
      hasComment: commentsOf(open, row.frame).length > 0,
    };
  });
}

export function rowsAsText(
  open: OpenCapture,
  { first, last, fields, titles, time, format }: QueryParams<'rowsAsText'>,
): string {
  const count = last - first + 1;
  if (count > MAX_COPIED_ROWS)
    throw new UsageError(
      `At most ${formatCount(MAX_COPIED_ROWS)} rows can be copied. Export the packets instead.`,
    );
  const cellsOf = cellReader(open, fields, time);
  const { rows } = pageOf({ start: first, count }, open.listing.count, (index) =>
    cellsOf(open.inspector.row(open.listing.at(index))),
  );
  return format === 'csv'
    ? stringify([titles, ...rows], { escape_formulas: true })
    : rows.map((cells) => cells.join('\t')).join('\n');
}

/** The next of some frames, which are in file order. */
function beside(frames: ArrayLike<number>, frame: number, by: 1 | -1): number | undefined {
  return frames[by === 1 ? lowerBound(frames, frame + 1) : lowerBound(frames, frame) - 1];
}

/** Marks go round the end; the others stop there. */
export function neighbourOf(
  { capture, display, listing }: OpenCapture,
  { frame, by, among }: QueryParams<'neighbour'>,
): number | null {
  if (among === 'marked') {
    const marked = Int32Array.from(capture.annotations.marked)
      .filter((each) => display.has(each))
      .sort();
    return (frame && beside(marked, frame, by)) ?? marked.at(by === 1 ? 0 : -1) ?? null;
  }
  if (among === 'flow') {
    const flow = frame && capture.model.flowOf(frame);
    return (flow && beside(display.shown.timeline(flow).frames, frame, by)) || null;
  }
  const from = frame === undefined ? null : listing.rowOf(frame);
  // From a packet that the filter hides, the step goes to the nearest one that it does not.
  const row = from === null ? display.rank(frame ?? 1) - Number(by === -1) : from + by;
  if (row < 0 || row >= listing.count) return null;
  return from === null ? display.frames.at(row) : listing.at(row);
}
