import { ChevronDown, ChevronUp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { FilterInput } from '../filter/FilterInput';
import { Choice } from '../widgets/Choice';
import { IconButton } from '../widgets/IconButton';
import { Select } from '../widgets/Select';
import { TextInput } from '../widgets/TextInput';
import { findNext, useFind, type Search } from './find';

const change = (search: Partial<Search>): void => useFind.setState({ ...search, outcome: '' });

function close(): void {
  useFind.setState({ isOpen: false });
  document.querySelector<HTMLElement>('[role=grid]')?.focus();
}

export function FindBar(): ReactNode {
  const { isOpen, text, kind, within, matchCase, focusRequests, outcome } = useFind();
  if (!isOpen) return null;
  return (
    <form
      className="find-bar"
      aria-label="Find"
      onSubmit={(event) => {
        event.preventDefault();
        void findNext(1);
      }}
      onKeyDown={(event) => event.key === 'Escape' && !event.defaultPrevented && close()}
    >
      <strong>Find</strong>
      <Choice
        label="Find by"
        options={{ filter: 'Filter', hex: 'Hex', string: 'String' }}
        value={kind}
        onChange={(chosen) => change({ kind: chosen })}
      />
      {kind === 'filter' ? (
        <FilterInput
          label="Find"
          hint="A display filter"
          value={text}
          onChange={(typed) => change({ text: typed })}
          focusRequests={focusRequests}
        />
      ) : (
        <TextInput
          key={`${kind} ${focusRequests}`}
          label="Find"
          placeholder={kind === 'hex' ? 'Bytes, such as c6 12 00' : 'Text'}
          value={text}
          onChange={(typed) => change({ text: typed })}
          autoFocus
        />
      )}
      {kind === 'string' && (
        <>
          <Select
            label="Look in"
            options={{ list: 'In the list', details: 'In the details', bytes: 'In the bytes' }}
            value={within}
            onChange={(chosen) => change({ within: chosen })}
          />
          <label className="check">
            <input
              type="checkbox"
              checked={matchCase}
              onChange={({ target }) => change({ matchCase: target.checked })}
            />{' '}
            Match case
          </label>
        </>
      )}
      <span className="muted" role="status">
        {outcome}
      </span>
      <IconButton
        icon={ChevronUp}
        label="Find previous"
        shortcut="Shift+F3"
        onPress={() => void findNext(-1)}
      />
      <IconButton icon={ChevronDown} label="Find next" shortcut="F3" onPress={() => void findNext(1)} />
      <IconButton icon={X} label="Close the find bar" shortcut="Esc" onPress={close} />
    </form>
  );
}
