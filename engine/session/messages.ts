/** What passes between a session and its worker thread. */
import type { Commands } from './queries';

export interface WorkerInput {
  readonly path: string;
  readonly name: string;
  /** As `-o` takes them. */
  readonly settings: readonly string[];
}

export interface Call {
  readonly id: number;
  readonly name: keyof Commands;
  readonly params: object;
}

/** The id of the reply that says whether the file could be opened. */
export const OPENING = 0;

export type FailureKind = 'usage' | 'file' | 'internal';

/** The result is already text, ready to be a response's body. */
export type Reply =
  | { readonly id: number; readonly text: string }
  | { readonly id: number; readonly failure: FailureKind; readonly message: string };
