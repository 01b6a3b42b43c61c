/** JSON and CSV, in pieces: a million rows are too many for one string. */
import { stringify } from 'csv-stringify/sync';
import { summariseEpisode } from '../figures/episodes';
import type { Figures } from '../figures/figures';
import { summariseFlow } from '../figures/flows';
import type { EpisodeSummary, FlowSummary } from '../figures/types';
import type { Flow } from '../flows/flow';

/** Keys are only ever added under the same schema number. */
const SCHEMA = 1;

export function* flowRows(figures: Figures, only?: Flow): Generator<FlowSummary> {
  for (const flow of only ? [only] : figures.model.flows) yield summariseFlow(figures, flow);
}

export function* episodeRows(figures: Figures, only?: Flow): Generator<EpisodeSummary> {
  const { episodes } = figures.model;
  if (only) for (const episode of episodes.ofFlow(only)) yield summariseEpisode(figures, episode);
  else for (let episode = 1; episode <= episodes.count; episode++) yield summariseEpisode(figures, episode);
}

/** An object of `values`, then `lists` with one row to a line. */
export function* jsonPieces(
  values: Record<string, unknown>,
  lists: Record<string, Iterable<unknown>>,
): Generator<string> {
  yield JSON.stringify({ schema: SCHEMA, ...values }).slice(0, -1);
  for (const [key, rows] of Object.entries(lists)) {
    let separator = '\n';
    yield `,"${key}":[`;
    for (const row of rows) {
      yield separator + JSON.stringify(row);
      separator = ',\n';
    }
    yield '\n]';
  }
  yield '}\n';
}

const CSV_OPTIONS = { escape_formulas: true, cast: { boolean: String } };

/** An unknown value is an empty cell. */
export function* csvPieces<Row>(
  keys: readonly (keyof Row & string)[],
  rows: Iterable<Row>,
): Generator<string> {
  yield stringify([keys]);
  for (const row of rows) yield stringify([keys.map((key) => row[key])], CSV_OPTIONS);
}
