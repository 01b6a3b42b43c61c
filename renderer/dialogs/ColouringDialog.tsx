import { useState, type ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { DEFAULT_COLOURING, RULE_COLOURS, type ColouringRule } from '../../display/packet-list';
import { FilterInput } from '../filter/FilterInput';
import { changeHabits, useHabit } from '../state/habits';
import { Select } from '../widgets/Select';
import { TextInput } from '../widgets/TextInput';
import { FormDialog } from './FormDialog';
import { ListEditor } from './ListEditor';
import { requireValid } from './require-valid';

export function ColouringDialog(): ReactNode {
  const stored = useHabit('colouring');
  const [rules, setRules] = useState(stored);

  async function run(): Promise<void> {
    await requireValid(
      rules.map(({ filter }) => filter),
      stored.map(({ filter }) => filter),
    );
    changeHabits({ colouring: rules });
  }

  return (
    <FormDialog
      title="Colouring rules"
      width={1000}
      note="A packet takes the colour of the first rule that it matches."
      submit={{ label: 'Save', run }}
      extras={
        <Button className="button quiet" onPress={() => setRules(DEFAULT_COLOURING)}>
          Restore the defaults
        </Button>
      }
    >
      <ListEditor<ColouringRule>
        noun="rule"
        items={rules}
        onChange={setRules}
        blank={{ name: '', filter: '', colour: 'green', enabled: true }}
        headings={[
          ['On', '18px'],
          ['Name', '170px'],
          ['Filter', '1fr'],
          ['Colour', '84px'],
        ]}
        inputs={({ name, filter, colour, enabled }, change) => (
          <>
            <input
              type="checkbox"
              aria-label="Enabled"
              checked={enabled}
              onChange={({ target }) => change({ enabled: target.checked })}
            />
            <TextInput
              className={`input tinted ${colour}`}
              label="Name"
              value={name}
              onChange={(text) => change({ name: text })}
            />
            <FilterInput label="Filter" value={filter} onChange={(text) => change({ filter: text })} />
            <Select
              label="Colour"
              options={RULE_COLOURS}
              value={colour}
              onChange={(chosen) => change({ colour: chosen })}
            />
          </>
        )}
      />
    </FormDialog>
  );
}
