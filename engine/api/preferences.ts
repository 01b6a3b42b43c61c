import { join } from 'node:path';
import { z } from 'zod';
import { GRAPH_MEASURES, type GraphMeasure } from '../../display/graph';
import { RULE_COLOURS, TIME_FORMATS, type TimeFormat } from '../../display/packet-list';
import { StoredFile } from '../support/stored-file';

const FORMAT_VERSION = 1;
const MAX_RECENT_FILES = 10;

export const THEME_SCHEMA = z.enum(['system', 'light', 'dark']);
export const TIME_FORMAT_SCHEMA = z.enum(Object.keys(TIME_FORMATS) as TimeFormat[]);
export const GRAPH_SCHEMA = z.object({
  filter: z.string(),
  measure: z.enum(Object.keys(GRAPH_MEASURES) as GraphMeasure[]),
  field: z.string(),
});

/** What the page may change. A key stays absent until the user chooses, so that better defaults reach them. */
export const HABITS_SCHEMA = z
  .object({
    filterHistory: z.array(z.string()),
    savedFilters: z.array(z.looseObject({ name: z.string(), filter: z.string() })),
    columns: z
      .array(z.looseObject({ title: z.string(), field: z.string(), width: z.number().positive().optional() }))
      .min(1),
    colouring: z.array(
      z.looseObject({
        name: z.string(),
        filter: z.string(),
        colour: z.enum(RULE_COLOURS),
        enabled: z.boolean(),
      }),
    ),
    timeFormat: TIME_FORMAT_SCHEMA,
    graphs: z.array(GRAPH_SCHEMA.loose()),
  })
  .partial();

/** As `-o` and `-d` take them. */
export const DECODING_SCHEMA = z
  .object({ settings: z.array(z.string()), decodeAs: z.array(z.string()) })
  .partial();

const schema = z.looseObject({
  version: z.literal(FORMAT_VERSION),
  theme: THEME_SCHEMA.default('system'),
  recent: z.array(z.string()).default([]),
  ...HABITS_SCHEMA.shape,
  ...DECODING_SCHEMA.shape,
});

/** What the app remembers between runs. */
export class Preferences extends StoredFile<z.output<typeof schema>> {
  constructor(folder: string) {
    super(join(folder, 'preferences.json'), { noun: 'preferences', version: FORMAT_VERSION, schema });
  }

  addRecent(path: string): void {
    this.update({ recent: [...new Set([path, ...this.read().recent])].slice(0, MAX_RECENT_FILES) });
  }
}
