import { useState, type ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { DEFAULT_COLUMNS } from '../../display/packet-list';
import { FilterInput } from '../filter/FilterInput';
import { changeHabits, useHabit } from '../state/habits';
import { TextInput } from '../widgets/TextInput';
import { FormDialog } from './FormDialog';
import { ListEditor } from './ListEditor';
import { requireValid } from './require-valid';

export function ColumnsDialog(): ReactNode {
  const stored = useHabit('columns');
  const [columns, setColumns] = useState(stored);

  async function run(): Promise<void> {
    if (columns.length === 0) throw new Error('The list needs at least one column.');
    await requireValid(
      columns.map(({ field }) => field),
      stored.map(({ field }) => field),
      true,
    );
    changeHabits({
      columns: columns.map((column) => ({
        ...column,
        field: column.field.trim(),
        title: column.title.trim() || column.field.trim(),
      })),
    });
  }

  return (
    <FormDialog
      title="Columns"
      width={720}
      note="Any field can be a column. In the list, drag a heading to move it, or its edge to resize it."
      submit={{ label: 'Save', run }}
      extras={
        <Button className="button quiet" onPress={() => setColumns(DEFAULT_COLUMNS)}>
          Restore the defaults
        </Button>
      }
    >
      <ListEditor
        noun="column"
        items={columns}
        onChange={setColumns}
        blank={{ title: '', field: '' }}
        headings={[
          ['Title', '170px'],
          ['Field', '1fr'],
        ]}
        inputs={({ title, field }, change) => (
          <>
            <TextInput label="Title" value={title} onChange={(text) => change({ title: text })} />
            <FilterInput
              label="Field"
              hint="A field, such as uet.pds.psn"
              isField
              value={field}
              onChange={(text) => change({ field: text })}
            />
          </>
        )}
      />
    </FormDialog>
  );
}
