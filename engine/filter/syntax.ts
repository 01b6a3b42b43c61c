import type { Span } from './error';
import type { Range } from './ranges';

export type Arithmetic = '+' | '-' | '*' | '/' | '%' | '&';
export type Relation = '==' | '!=' | '===' | '!==' | '<' | '<=' | '>' | '>=' | 'contains' | 'matches';
export type Quantifier = 'any' | 'all';

/** A field's name or a literal. Only the catalogue and the other operand can tell which. */
export interface Word extends Span {
  readonly kind: 'word';
  readonly text: string;
  readonly layers?: readonly Range[];
  /** `@name`: the field's bytes. */
  readonly raw?: boolean;
  /** `${name}`: the field in the selected frame. */
  readonly selected?: boolean;
}

export interface Quoted extends Span {
  readonly kind: 'string' | 'character';
  readonly bytes: Uint8Array;
}

export interface Call extends Span {
  readonly kind: 'call';
  readonly callee: Word;
  readonly inputs: readonly Term[];
}

export interface Calculation extends Span {
  readonly kind: 'arithmetic';
  readonly operator: Arithmetic;
  readonly left: Term;
  readonly right: Term;
}

/** Something that has values. */
export type Term =
  | Word
  | Quoted
  | Call
  | Calculation
  | (Span & { readonly kind: 'negative'; readonly inner: Term })
  | (Span & { readonly kind: 'slice'; readonly inner: Term; readonly ranges: readonly Range[] });

export interface Comparison {
  readonly kind: 'comparison';
  readonly relation: Relation;
  readonly quantifier?: Quantifier;
  readonly left: Term;
  readonly right: Term;
}

export interface Membership {
  readonly kind: 'membership';
  readonly quantifier?: Quantifier;
  readonly left: Term;
  readonly members: readonly { readonly low: Term; readonly high?: Term }[];
}

/** Something that is true or false of a frame. */
export type Condition =
  | Comparison
  | Membership
  | { readonly kind: '&&' | '||' | '^^'; readonly parts: readonly Condition[] }
  | { readonly kind: 'not'; readonly inner: Condition }
  | { readonly kind: 'presence'; readonly term: Term };
