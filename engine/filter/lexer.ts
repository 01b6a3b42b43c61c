import { cite, FilterError, type Span } from './error';

export interface Token extends Span {
  /** `ranges` is a whole `[…]`, `layers` a `#2` or `#[…]`, and `reference` a `${…}`. */
  readonly kind:
    | 'word'
    | 'string'
    | 'character'
    | 'symbol'
    | 'ranges'
    | 'layers'
    | 'reference'
    | 'unclosed'
    | 'stray'
    | 'end';
  readonly text: string;
  /** For a symbol: its one spelling among several, such as `&&` for `and`. */
  readonly symbol?: string;
}

const SPELLINGS: Readonly<Record<string, readonly string[]>> = {
  '==': ['eq', 'any_eq'],
  '!=': ['ne', 'all_ne'],
  '===': ['all_eq'],
  '!==': ['any_ne', '~='],
  '>': ['gt'],
  '>=': ['ge'],
  '<': ['lt'],
  '<=': ['le'],
  '&&': ['and'],
  '||': ['or'],
  '^^': ['xor'],
  '!': ['not'],
  '&': ['bitwise_and', 'bitand'],
  matches: ['matches', '~'],
  contains: ['contains'],
  in: ['in'],
  any: ['any'],
  all: ['all'],
};
const SYMBOL_OF = new Map(
  Object.entries(SPELLINGS).flatMap(([symbol, spellings]) =>
    spellings.map((text) => [text, symbol] as const),
  ),
);

export const isKeyword = (text: string): boolean => SYMBOL_OF.has(text);

/** The longest match wins, so `fe80::/10` is one word and `frame.len/2` is three tokens. */
const PATTERNS: readonly (readonly [Token['kind'], RegExp])[] = [
  ['string', /[rR]?"(?:[^"\\]|\\.)*"/sy],
  ['character', /'(?:[^'\\]|\\.)*'/sy],
  ['ranges', /\[[^\]]*\]/y],
  ['layers', /#(?:\d+|\[[^\]]*\])/y],
  ['reference', /\$(?:\{[^}]*\}|\w[\w.-]*)/y],
  ['symbol', /[=!]==?|[<>~]=?|&&?|\|\||\^\^|\.\.|[!(){},+*/%@-]/y],
  ['word', /\.?\w[\wµμ-]*(?:\.[\wµμ-]+)*/y],
  ['word', /\d+(?:\.\d+){3}\/\d+/y],
  ['word', /\w*(?::\w*(?:\.\w+)*)+(?:\/\d+)?/y],
  ['word', /\d+(?:\.\d+)?e\+\d+/iy],
];
const SPACE = /\s*/y;
const OPENER = /[rR]?"|['[]|#\[|\$\{/y;

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

function tokenAt(source: string, start: number): Token {
  let kind: Token['kind'] = 'stray';
  let text = '';
  for (const [candidate, pattern] of PATTERNS) {
    const found = matchAt(pattern, source, start);
    if (found.length > text.length) [kind, text] = [candidate, found];
  }
  if (matchAt(OPENER, source, start).length > text.length) [kind, text] = ['unclosed', source.slice(start)];
  text ||= String.fromCodePoint(source.codePointAt(start)!);
  const symbol = SYMBOL_OF.get(text) ?? (kind === 'symbol' ? text : undefined);
  return { kind: symbol ? 'symbol' : kind, text, symbol, start, end: start + text.length };
}

/** Never fails: completion reads unfinished text too. The last token is `end`. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; (at += matchAt(SPACE, text, at).length) < text.length; at = tokens.at(-1)!.end)
    tokens.push(tokenAt(text, at));
  return [...tokens, { kind: 'end', text: '', start: text.length, end: text.length }];
}

const SLIPS = new Map([
  ['=', '=='],
  ['|', '||'],
  ['“', '"'],
  ['”', '"'],
]);

/** The error for a token that cannot stand where it does. `previous` is underlined if the text just ends. */
export function unexpected(token: Token, wanted: string, previous: Token = token): FilterError {
  if (token.kind === 'end')
    return new FilterError(`The filter ends where ${wanted} should follow.`, previous);
  if (token.kind === 'unclosed') return new FilterError(`${cite(token.text)} is never closed.`, token);
  const lower = token.text.toLowerCase();
  const suggestion = SLIPS.get(token.text) ?? (token.kind === 'word' && isKeyword(lower) ? lower : undefined);
  const hint = suggestion ? ` Write ${suggestion} instead.` : '';
  return new FilterError(`Expected ${wanted}, not ${cite(token.text)}.${hint}`, token, suggestion);
}
