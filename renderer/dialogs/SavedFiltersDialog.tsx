import { useState, type ReactNode } from 'react';
import { useDraft } from '../filter/filter-state';
import { FilterInput } from '../filter/FilterInput';
import { changeHabits, useHabit } from '../state/habits';
import { TextInput } from '../widgets/TextInput';
import { FormDialog } from './FormDialog';
import { ListEditor } from './ListEditor';
import { requireValid } from './require-valid';

/** With `addsDraft`, the text in the filter bar is a new row that waits for its name. */
export function SavedFiltersDialog({ addsDraft = false }: { readonly addsDraft?: boolean }): ReactNode {
  const stored = useHabit('savedFilters');
  const [saved, setSaved] = useState(
    addsDraft ? [...stored, { name: '', filter: useDraft.getState().text }] : stored,
  );

  async function run(): Promise<void> {
    await requireValid(
      saved.map(({ filter }) => filter),
      stored.map(({ filter }) => filter),
    );
    changeHabits({
      savedFilters: saved.map((each) => ({
        ...each,
        filter: each.filter.trim(),
        name: each.name.trim() || each.filter.trim(),
      })),
    });
  }

  return (
    <FormDialog
      title="Saved filters"
      width={860}
      note="Each is a button beside the filter bar."
      submit={{ label: 'Save', run }}
    >
      <ListEditor
        noun="filter"
        items={saved}
        onChange={setSaved}
        blank={{ name: '', filter: '' }}
        headings={[
          ['Name', '170px'],
          ['Filter', '1fr'],
        ]}
        inputs={({ name, filter }, change) => (
          <>
            <TextInput
              label="Name"
              value={name}
              onChange={(text) => change({ name: text })}
              autoFocus={name === ''}
            />
            <FilterInput label="Filter" value={filter} onChange={(text) => change({ filter: text })} />
          </>
        )}
      />
    </FormDialog>
  );
}
