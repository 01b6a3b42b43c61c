import type { Catalogue, CatalogueEntry } from '../packets/catalogue';
import { FUNCTIONS } from './functions';
import { tokenize, type Token } from './lexer';
import { MAX_FILTER_CHARACTERS } from './limits';
import { valueNamesOf } from './literals';
import { isBytes, valueTypeOf } from './operand';
import { quote } from './quoting';

export interface Completion {
  /** The text to insert. */
  readonly label: string;
  readonly detail: string;
  readonly kind: 'field' | 'protocol' | 'value' | 'operator' | 'function';
}

/** Each option replaces the text between `from` and `to`. The likeliest come first. */
export interface Completions {
  readonly from: number;
  readonly to: number;
  readonly options: Completion[];
}

const MAX_OPTIONS = 100;

const operators = (details: Readonly<Record<string, string>>): Completion[] =>
  Object.entries(details).map(([label, detail]) => ({ label, detail, kind: 'operator' }));

const COMPARISONS = operators({
  '==': 'Any value is equal',
  '!=': 'No value is equal',
  '>': 'Greater',
  '<': 'Less',
  '>=': 'Greater or equal',
  '<=': 'Less or equal',
  in: 'In a set, such as {1, 4..8}',
  '===': 'Every value is equal',
  '!==': 'Some value differs',
});
const SEARCHES = operators({
  contains: 'Holds this text or these bytes',
  matches: 'Matches a regular expression',
});
const CONNECTIVES = operators({ and: 'Both hold', or: 'Either holds', xor: 'Just one holds' });
const OPENERS = operators({
  not: 'The opposite',
  all: 'Every occurrence must pass',
  any: 'One occurrence must pass',
});
const BEFORE_CONDITION = new Set(['&&', '||', '^^', '!', '(', 'any', 'all']);
const BEFORE_VALUE = new Set(['==', '!=', '===', '!==', '<', '<=', '>', '>=', 'in', 'contains', 'matches']);

const endsTerm = (token: Token): boolean =>
  token.kind !== 'symbol' || token.symbol === ')' || token.symbol === '}';

/** Names that begin with the text, shallow ones first, then those that hold it elsewhere. */
function names(typed: string, catalogue: Catalogue): Completion[] {
  const rankOf = (name: string): number =>
    (name.toLowerCase().startsWith(typed) ? 0 : 100) + name.split('.').length;
  const fields = [...catalogue]
    .filter(([name]) => name.toLowerCase().includes(typed))
    .map(([label, { title, type }]): Completion => ({
      label,
      detail: title,
      kind: type === 'protocol' ? 'protocol' : 'field',
    }));
  const functions = [...FUNCTIONS]
    .filter(([name]) => name.startsWith(typed))
    .map(([name, { summary }]): Completion => ({ label: `${name}(`, detail: summary, kind: 'function' }));
  return [...fields, ...functions]
    .map((option) => ({ option, rank: rankOf(option.label) }))
    .toSorted((a, b) => a.rank - b.rank || (a.option.label < b.option.label ? -1 : 1))
    .map(({ option }) => option);
}

function values(typed: string, field: CatalogueEntry): Completion[] {
  const type = valueTypeOf(field.type);
  const wanted = typed.replace(/^"|"$/g, '');
  return [...new Map(valueNamesOf({ type, field }))]
    .filter(([name, value]) => name.toLowerCase().includes(wanted) || String(value).startsWith(wanted))
    .map(([name, value]) => ({
      label: /^(True|False)$/.test(name) ? name : quote(name),
      detail: String(value),
      kind: 'value',
    }));
}

/** `before` holds the tokens that precede the one being typed. */
function optionsAfter(before: readonly Token[], typed: string, catalogue: Catalogue): Completion[] {
  const begins = ({ label }: Completion): boolean => label.startsWith(typed);
  const previous = before.at(-1);
  const clause = before.slice(
    before.findLastIndex(({ symbol }) => /^(&&|\|\||\^\^)$/.test(symbol ?? '')) + 1,
  );
  const isCompared = clause.some(({ symbol }) => BEFORE_VALUE.has(symbol ?? ''));
  const subject = clause.map(({ text }) => catalogue.get(text)).find(Boolean);
  if (previous && endsTerm(previous)) {
    if (isCompared || !subject || subject.type === 'none') return CONNECTIVES.filter(begins);
    const isSearchable =
      isBytes(valueTypeOf(subject.type)) || subject.type === 'string' || previous.kind === 'ranges';
    const isProtocol = subject.type === 'protocol' && previous.kind === 'word';
    return [...(isProtocol ? [] : COMPARISONS), ...(isSearchable ? SEARCHES : []), ...CONNECTIVES].filter(
      begins,
    );
  }
  if (isCompared)
    return [
      ...(subject ? values(typed, subject) : []),
      ...(/^[a-z_]/.test(typed) ? names(typed, catalogue) : []),
    ];
  const opens = typed !== '' && (!previous || BEFORE_CONDITION.has(previous.symbol ?? ''));
  return [...names(typed, catalogue), ...(opens ? OPENERS.filter(begins) : [])];
}

export function completionsAt(text: string, cursor: number, catalogue: Catalogue): Completions {
  const at = Math.max(0, Math.min(cursor, text.length));
  if (text.length > MAX_FILTER_CHARACTERS) return { from: at, to: at, options: [] };
  // A name that is being typed may end in a dot, which no finished word does.
  const tokens = tokenize(text.slice(0, at).replace(/(?<=\w)\.$/, '_') + text.slice(at));
  const current = tokens.find(
    ({ start, end, kind, text: spelled }) =>
      start < at &&
      at <= end &&
      (kind === 'unclosed' || (kind === 'string' && at < end) || /^\w/.test(spelled)),
  );
  const from = current?.start ?? at;
  const to = current && current.kind !== 'unclosed' ? current.end : at;
  const before = tokens.filter(({ end, kind }) => end <= from && kind !== 'end');
  const options = optionsAfter(before, text.slice(from, at).toLowerCase(), catalogue);
  return { from, to, options: options.slice(0, MAX_OPTIONS) };
}
