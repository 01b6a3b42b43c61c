import { UsageError } from '../support/errors';

/** Offsets into a filter's text; `end` is past the last character. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export const spanOver = (first: Span, last: Span): Span => ({ start: first.start, end: last.end });

export class FilterError extends UsageError implements Span {
  readonly start: number;
  readonly end: number;

  /** `suggestion` is text to put in place of the span. */
  constructor(
    message: string,
    span: Span,
    readonly suggestion?: string,
  ) {
    super(message);
    this.start = span.start;
    this.end = span.end;
  }
}

const SHOWN_CHARACTERS = 60;

/** Part of a filter, as a message cites it. */
export function cite(text: string): string {
  const shown = text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
  return text.startsWith('"') ? shown : `"${shown}"`;
}

export const didYouMean = (suggestion: string | undefined): string =>
  suggestion === undefined ? '' : ` Did you mean ${cite(suggestion)}?`;
