import './filter.css';
import type { EditorView } from '@codemirror/view';
import { useEffect, useEffectEvent, useId, useRef, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useQuery } from '../requests/use-query';
import { createEditor, setText, underline } from './editor';

interface Props {
  readonly label: string;
  readonly hint?: string;
  readonly value: string;
  readonly onChange: (text: string) => void;
  /** Without it, Enter submits the enclosing form. */
  readonly onEnter?: () => void;
  readonly onEscape?: () => void;
  readonly isField?: boolean;
  /** It takes the focus whenever this changes to a number above 0. */
  readonly focusRequests?: number;
  /** Buttons at its right end. */
  readonly children?: ReactNode;
}

/** Green or red as it is typed, with completion, the wrong token underlined and the near name offered. */
export function FilterInput({
  label,
  hint,
  value,
  onChange,
  onEnter,
  onEscape,
  isField = false,
  focusRequests,
  children,
}: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const problemId = useId();
  const isBlank = value.trim() === '';
  const { data, params } = useQuery('checkFilter', isBlank ? null : { text: value, isField });
  const problem = params?.text === value ? data : undefined;

  // Rendered at once: a value that came back late would overwrite what was typed meanwhile.
  const changed = useEffectEvent((text: string) => text !== value && flushSync(() => onChange(text)));
  const entered = useEffectEvent(() =>
    onEnter ? onEnter() : host.current?.closest('form')?.requestSubmit(),
  );
  const escaped = useEffectEvent(() => onEscape?.());
  const firstText = useEffectEvent(() => value);
  useEffect(() => {
    const view = createEditor(host.current!, {
      label,
      hint,
      isField,
      text: firstText(),
      onChange: (text) => changed(text),
      onEnter: () => entered(),
      onEscape: () => escaped(),
    });
    editor.current = view;
    return () => view.destroy();
  }, [label, hint, isField]);
  useEffect(() => setText(editor.current!, value), [value]);
  useEffect(() => {
    const view = editor.current!;
    underline(view, problem);
    view.contentDOM.setAttribute('aria-invalid', String(Boolean(problem)));
    view.contentDOM.setAttribute('aria-describedby', problemId);
  }, [problem, problemId]);
  useEffect(() => {
    if (focusRequests) editor.current!.focus();
  }, [focusRequests]);

  function takeSuggestion(): void {
    onChange(value.slice(0, problem!.start) + problem!.suggestion + value.slice(problem!.end));
    editor.current!.focus();
  }

  return (
    <div
      className="filter-input"
      data-validity={isBlank || data === undefined ? undefined : data ? 'invalid' : 'valid'}
    >
      <div className="filter-editor" ref={host} />
      <span className="filter-problem" id={problemId} title={problem?.message}>
        {problem?.message.replace(/ Did you mean .*/, '')}
      </span>
      {problem?.suggestion && (
        <button type="button" className="link" onClick={takeSuggestion}>
          Use {problem.suggestion}
        </button>
      )}
      {children}
    </div>
  );
}
