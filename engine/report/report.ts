import { summariseCapture } from '../figures/capture';
import { summariseEntropy } from '../figures/entropy';
import type { Figures } from '../figures/figures';
import { summariseFlow } from '../figures/flows';
import { messagesOf, summariseMessage } from '../figures/messages';
import type { MessageSummary } from '../figures/types';
import type { Flow } from '../flows/flow';
import { captureVerdict, flowVerdict } from '../prose/verdict';
import { VERSION } from '../support/version';
import { captureDocument, flowDocument } from './content';
import { FLOW_KEYS } from './csv-columns';
import { csvPieces, episodeRows, flowRows, jsonPieces } from './data';
import type { ReportFormat } from './formats';
import { toHtml } from './html';
import { toMarkdown } from './markdown';

function* messageRows(figures: Figures, flow: Flow): Generator<MessageSummary> {
  for (const message of messagesOf(figures, flow)) yield summariseMessage(figures.model, message);
}

function jsonReport(figures: Figures, flow?: Flow): Iterable<string> {
  const verdict = flow
    ? flowVerdict(figures, flow, summariseFlow(figures, flow))
    : captureVerdict([...flowRows(figures)]);
  return jsonPieces(
    { version: VERSION, verdict, capture: summariseCapture(figures) },
    {
      flows: flowRows(figures, flow),
      episodes: episodeRows(figures, flow),
      ...(flow && { messages: messageRows(figures, flow), entropy_values: summariseEntropy(figures, flow) }),
    },
  );
}

/** The report of one flow, or of the whole capture. */
export function reportPieces(figures: Figures, format: ReportFormat, flow?: Flow): Iterable<string> {
  if (format === 'json') return jsonReport(figures, flow);
  if (format === 'csv') return csvPieces(FLOW_KEYS, flowRows(figures, flow));
  const document = flow ? flowDocument(figures, flow) : captureDocument(figures);
  return [format === 'html' ? toHtml(document) : toMarkdown(document)];
}
