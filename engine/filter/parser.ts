/** Precedence climbing, once over conditions and once over the terms inside them. */
import { FilterError, spanOver } from './error';
import { tokenize, unexpected, type Token } from './lexer';
import { MAX_DEPTH, MAX_FILTER_CHARACTERS } from './limits';
import { unquote } from './quoting';
import { parseRanges } from './ranges';
import type {
  Arithmetic,
  Comparison,
  Condition,
  Membership,
  Quantifier,
  Relation,
  Term,
  Word,
} from './syntax';

/** Loosest first. */
const CONNECTIVES = ['||', '^^', '&&'] as const;
const BINDING: Readonly<Record<Arithmetic, number>> = { '&': 1, '+': 2, '-': 2, '*': 3, '/': 3, '%': 3 };
const RELATIONS: readonly Relation[] = [
  '==',
  '!=',
  '===',
  '!==',
  '<',
  '<=',
  '>',
  '>=',
  'contains',
  'matches',
];
const A_TERM = 'a field or a value';

const isRelation = (token: Token): boolean => RELATIONS.includes(token.symbol as Relation);
const bindingOf = (token: Token): number => BINDING[token.symbol as Arithmetic] ?? 0;

class Parser {
  private readonly tokens: Token[];
  private at = 0;
  private depth = 0;

  constructor(private readonly text: string) {
    this.tokens = tokenize(text);
  }

  filter(): Condition {
    if (this.next.kind === 'end') return { kind: '&&', parts: [] };
    const condition = this.condition();
    if (this.at < this.tokens.length - 1) throw this.unexpected('an operator');
    return condition;
  }

  private get next(): Token {
    return this.tokens[this.at];
  }

  private get previous(): Token {
    return this.tokens[this.at - 1];
  }

  private take(symbol: string): boolean {
    if (this.next.symbol !== symbol) return false;
    this.at++;
    return true;
  }

  private takeKind(kind: Token['kind']): Token | undefined {
    return this.next.kind === kind ? this.tokens[this.at++] : undefined;
  }

  private expect(symbol: string, wanted = `"${symbol}"`): void {
    if (!this.take(symbol)) throw this.unexpected(wanted);
  }

  private unexpected(wanted: string): FilterError {
    return unexpected(this.next, wanted, this.previous);
  }

  private descend(): void {
    if (++this.depth > MAX_DEPTH)
      throw new FilterError(`The filter is nested more than ${MAX_DEPTH} deep.`, this.previous);
  }

  private nested<T>(parse: () => T): T {
    const { depth } = this;
    this.descend();
    const parsed = parse();
    this.depth = depth;
    return parsed;
  }

  private condition(level = 0): Condition {
    if (level === CONNECTIVES.length) return this.simpleCondition();
    const parts = [this.condition(level + 1)];
    while (this.take(CONNECTIVES[level])) parts.push(this.condition(level + 1));
    return parts.length === 1 ? parts[0] : { kind: CONNECTIVES[level], parts };
  }

  private simpleCondition(): Condition {
    if (this.take('!')) return { kind: 'not', inner: this.nested(() => this.simpleCondition()) };
    if (this.take('(')) return this.group(this.previous);
    const quantifier = this.take('any') ? 'any' : this.take('all') ? 'all' : undefined;
    const left = this.term();
    if (this.take('in')) return this.membership(left, quantifier);
    if (this.take('!')) {
      this.expect('in', '"in" after "not"');
      return { kind: 'not', inner: this.membership(left, quantifier) };
    }
    if (isRelation(this.next)) return this.comparisons(left, quantifier);
    if (quantifier) throw this.unexpected('a comparison');
    return { kind: 'presence', term: left };
  }

  private group(open: Token): Condition {
    const inner = this.nested(() => this.condition());
    this.expect(')', 'an operator or ")"');
    if (inner.kind === 'presence' && (isRelation(this.next) || bindingOf(this.next)))
      throw this.bracesWanted(open);
    return inner;
  }

  private bracesWanted(open: Token): FilterError {
    const braced = `{${this.text.slice(open.end, this.previous.start)}}`;
    return new FilterError('Arithmetic is grouped with { and }.', spanOver(open, this.previous), braced);
  }

  /** `a < b < c` means `a < b && b < c`. */
  private comparisons(first: Term, quantifier: Quantifier | undefined): Condition {
    const parts: Comparison[] = [];
    while (isRelation(this.next)) {
      const relation = this.tokens[this.at++].symbol as Relation;
      const left = parts.at(-1)?.right ?? first;
      parts.push({ kind: 'comparison', relation, quantifier, left, right: this.term() });
    }
    return parts.length === 1 ? parts[0] : { kind: '&&', parts };
  }

  private membership(left: Term, quantifier: Quantifier | undefined): Membership {
    this.expect('{', 'a set in { and }');
    const members: Membership['members'][number][] = [];
    do members.push({ low: this.term(), high: this.take('..') ? this.term() : undefined });
    while (this.take(','));
    if (this.next.kind === 'word' || this.next.kind === 'string')
      throw new FilterError('A comma must separate the members of a set.', this.next, `, ${this.next.text}`);
    this.expect('}', '"," or "}"');
    return { kind: 'membership', quantifier, left, members };
  }

  private term(loosest = 1): Term {
    const { depth } = this;
    let left = this.signedTerm();
    while (bindingOf(this.next) >= loosest) {
      const operator = this.tokens[this.at++].symbol as Arithmetic;
      this.descend();
      const right = this.term(BINDING[operator] + 1);
      left = { kind: 'arithmetic', operator, left, right, ...spanOver(left, right) };
    }
    this.depth = depth;
    return left;
  }

  private signedTerm(): Term {
    const first = this.next;
    if (this.take('+')) return this.nested(() => this.signedTerm());
    if (this.take('-')) {
      const inner = this.nested(() => this.signedTerm());
      return { kind: 'negative', inner, ...spanOver(first, inner) };
    }
    let inner = this.simpleTerm();
    while (this.takeKind('ranges')) {
      this.descend();
      inner = { kind: 'slice', inner, ranges: parseRanges(this.previous), ...spanOver(inner, this.previous) };
    }
    return inner;
  }

  private simpleTerm(): Term {
    const token = this.next;
    const { start, end } = token;
    if (this.take('{') || this.take('(')) {
      const inner = this.nested(() => this.term());
      this.expect(token.text === '{' ? '}' : ')');
      if (token.text === '(') throw this.bracesWanted(token);
      return { ...inner, ...spanOver(token, this.previous) };
    }
    if (token.kind === 'string' || token.kind === 'character') {
      this.at++;
      return { kind: token.kind, bytes: unquote(token), start, end };
    }
    if (this.takeKind('reference')) {
      const text = token.text.replace(/^\$\{?|\}$/g, '').trim();
      return this.withLayers({ kind: 'word', text, selected: true, start, end });
    }
    const raw = this.take('@');
    const name = this.takeKind('word');
    if (!name) throw this.unexpected(A_TERM);
    const word: Word = { kind: 'word', text: name.text, raw, ...spanOver(token, name) };
    return !raw && this.take('(') ? this.call(word) : this.withLayers(word);
  }

  private withLayers(word: Word): Word {
    const layers = this.takeKind('layers');
    return layers ? { ...word, layers: parseRanges(layers), end: layers.end } : word;
  }

  private call(callee: Word): Term {
    const inputs: Term[] = [];
    do inputs.push(this.nested(() => this.term()));
    while (this.take(','));
    this.expect(')', '"," or ")"');
    return { kind: 'call', callee, inputs, ...spanOver(callee, this.previous) };
  }
}

export function parse(text: string): Condition {
  if (text.length > MAX_FILTER_CHARACTERS) {
    const excess = { start: MAX_FILTER_CHARACTERS, end: text.length };
    throw new FilterError(`A filter may have at most ${MAX_FILTER_CHARACTERS} characters.`, excess);
  }
  return new Parser(text).filter();
}
