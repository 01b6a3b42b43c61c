import { ArrowRight, Bookmark, History, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { openDialog } from '../state/dialogs';
import { useHabit } from '../state/habits';
import { useView } from '../state/view';
import { IconButton } from '../widgets/IconButton';
import { MOD } from '../widgets/keys';
import { MenuButton } from '../widgets/MenuEntries';
import { applyFilter, useDraft } from './filter-state';
import { FilterInput } from './FilterInput';

/** The keys that are single letters work only outside the bar. */
const focusScreen = (): void =>
  (
    document.querySelector<HTMLElement>('main [role=grid]') ??
    document.querySelector<HTMLElement>('main button')
  )?.focus();

/** `children` are the current screen's tools. */
export function FilterBar({ children }: { readonly children?: ReactNode }): ReactNode {
  const { text, focusRequests } = useDraft();
  const applied = useView((view) => view.filter);
  const saved = useHabit('savedFilters');
  const recent = useHabit('filterHistory');
  return (
    <div className="filter-bar" role="search" aria-label="Filter bar">
      <MenuButton
        entries={[
          { title: 'Save this filter…', isDisabled: text.trim() === '', run: () => openDialog('saveFilter') },
          { title: 'Manage saved filters…', run: () => openDialog('savedFilters') },
          ...saved.map(({ name, filter }, index) => ({
            title: name,
            detail: filter,
            startsGroup: index === 0,
            run: () => applyFilter(filter),
          })),
        ]}
      >
        <IconButton icon={Bookmark} label="Saved filters" />
      </MenuButton>
      <FilterInput
        label="Display filter"
        hint={`Apply a display filter (${MOD}+/)`}
        value={text}
        onChange={(typed) => useDraft.setState({ text: typed })}
        onEnter={() => applyFilter(useDraft.getState().text)}
        onEscape={focusScreen}
        focusRequests={focusRequests}
      >
        {text.trim() !== applied && (
          <IconButton
            icon={ArrowRight}
            label="Apply the filter"
            shortcut="Enter"
            onPress={() => applyFilter(text)}
          />
        )}
        {(text !== '' || applied !== '') && (
          <IconButton icon={X} label="Clear the filter" onPress={() => applyFilter('')} />
        )}
        <MenuButton
          placement="bottom end"
          entries={recent.map((filter) => ({ title: filter, run: () => applyFilter(filter) }))}
        >
          <IconButton icon={History} label="Recent filters" isDisabled={recent.length === 0} />
        </MenuButton>
      </FilterInput>
      {saved.length > 0 && (
        <div className="saved-filters">
          {saved.map(({ name, filter }, index) => (
            <Button
              key={index}
              className="button quiet"
              aria-pressed={filter === applied}
              onPress={() => applyFilter(filter === applied ? '' : filter)}
            >
              <span title={filter}>{name}</span>
            </Button>
          ))}
        </div>
      )}
      {children}
    </div>
  );
}
