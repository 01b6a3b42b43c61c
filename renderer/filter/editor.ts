/** The one-line editor behind every box that takes a filter or a field's name. */
import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { EditorState, Prec } from '@codemirror/state';
import { EditorView, keymap, placeholder, tooltips } from '@codemirror/view';
import type { FilterProblem } from '../../engine/api/types';
import { habit } from '../state/habits';
import { ask } from '../state/workspace';

export interface EditorOptions {
  readonly label: string;
  readonly hint?: string;
  readonly text: string;
  /** It takes one field's name, not a filter. */
  readonly isField: boolean;
  readonly onChange: (text: string) => void;
  readonly onEnter: () => void;
  /** Escape was pressed with no list of completions to close. */
  readonly onEscape: () => void;
}

const RECENT_OFFERED = 5;

async function completeNames({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
  const text = state.doc.toString();
  if (!explicit && text.trim() === '') return null;
  const found = await ask('completions', { text, cursor: pos }).catch(() => null);
  if (!found || found.options.length === 0) return null;
  const isWhole = found.options.length === 1 && found.options[0].label === text.slice(found.from, found.to);
  const options = found.options.map(({ label, detail }) => ({ label, detail }));
  return isWhole ? null : { from: found.from, to: found.to, options, filter: false };
}

function completeFromHistory({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  const text = state.doc.toString();
  if (pos < text.length || (text === '' && !explicit)) return null;
  const recent = habit('filterHistory').filter((filter) => filter.startsWith(text) && filter !== text);
  const options = (text === '' ? recent : recent.slice(0, RECENT_OFFERED)).map((label) => ({
    label,
    detail: 'recent',
  }));
  return { from: 0, options, filter: false };
}

/** A pasted filter may have line breaks, which mean the same as spaces. */
const oneLine = EditorState.transactionFilter.of((transaction) => {
  if (transaction.newDoc.lines === 1) return transaction;
  const insert = transaction.newDoc.toJSON().join(' ');
  return {
    changes: { from: 0, to: transaction.startState.doc.length, insert },
    selection: transaction.newSelection,
  };
});

export function createEditor(parent: HTMLElement, options: EditorOptions): EditorView {
  function onEnter(view: EditorView): boolean {
    if (acceptCompletion(view)) return true;
    closeCompletion(view);
    options.onEnter();
    return true;
  }
  function onEscape(): boolean {
    options.onEscape();
    // A dialog around the editor must see the key too.
    return false;
  }
  return new EditorView({
    parent,
    doc: options.text,
    extensions: [
      oneLine,
      history(),
      placeholder(options.hint ?? ''),
      tooltips({ position: 'fixed' }),
      // Nothing is chosen until an arrow key is pressed, so that Enter applies what was typed.
      autocompletion({
        override: options.isField ? [completeNames] : [completeFromHistory, completeNames],
        icons: false,
        selectOnOpen: false,
        interactionDelay: 0,
      }),
      Prec.highest(
        keymap.of([
          { key: 'Enter', run: onEnter },
          { key: 'Tab', run: acceptCompletion },
        ]),
      ),
      keymap.of([{ key: 'Escape', run: onEscape }, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({
        'aria-label': options.label,
        'aria-multiline': 'false',
        tabindex: '0',
      }),
      EditorView.updateListener.of(
        (update) => update.docChanged && options.onChange(update.state.doc.toString()),
      ),
    ],
  });
}

export function setText(view: EditorView, text: string): void {
  const { doc } = view.state;
  if (doc.toString() !== text)
    view.dispatch({ changes: { from: 0, to: doc.length, insert: text }, selection: { anchor: text.length } });
}

export function underline(view: EditorView, problem: FilterProblem | null | undefined): void {
  const within = (offset: number): number => Math.min(offset, view.state.doc.length);
  const diagnostics = problem
    ? [
        {
          from: within(problem.start),
          to: within(problem.end),
          severity: 'error' as const,
          message: problem.message,
        },
      ]
    : [];
  view.dispatch(setDiagnostics(view.state, diagnostics));
}
