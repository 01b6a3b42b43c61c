import { z } from 'zod';
import { ENTROPY_ORDERS } from '../figures/entropy';
import { FLOW_KEYS } from '../report/csv-columns';
import { REPORT_FORMATS } from '../report/formats';

/** Replies stay about a screen in size. */
const MAX_PAGE_ROWS = 500;
const MAX_PIXELS = 8192;
/** Far past any capture, and small enough for arithmetic on bins to stay finite. */
const MAX_TIME_NS = 1e30;

const number = z.coerce.number<number>();
const id = number.int().min(1);
const flag = z.union([z.boolean(), z.stringbool()]);
const time = number.min(-MAX_TIME_NS).max(MAX_TIME_NS);
const page = { start: number.int().min(0), count: number.int().min(0).max(MAX_PAGE_ROWS) };
const order = z.enum(ENTROPY_ORDERS).default('value');

const view = z
  .object({ startNs: time, endNs: time, pixels: number.int().min(1).max(MAX_PIXELS) })
  .refine(({ startNs, endNs }) => endNs > startNs, 'the window must end after it starts');

/** The parameters of each question that can be put to an open capture. */
export const QUERY_SCHEMAS = {
  status: z.object({}),
  captureTracks: view,
  flows: z.object({
    ...page,
    sort: z.enum(['worst', ...FLOW_KEYS]).default('worst'),
    descending: flag.default(false),
  }),
  flow: z.object({ flow: id }),
  flowTracks: view.safeExtend({ flow: id, order }),
  episodes: z.object({ ...page, flow: id }),
  messages: z.object({ ...page, flow: id }),
  entropy: z.object({ ...page, flow: id, order }),
  ladder: z.object({ ...page, flow: id, folded: flag }),
  ladderRow: z.object({ flow: id, folded: flag, frame: id }),
  packets: z.object({ ...page, flow: id.optional() }),
  packet: z.object({ frame: id }),
};

export const REPORT_SCHEMA = z.object({ format: z.enum(REPORT_FORMATS), flow: id.optional() });

export const OPEN_SCHEMA = z.union([
  z.object({ sample: z.string() }),
  z.object({ recent: z.string() }),
  z.object({ again: z.literal(true) }),
]);
