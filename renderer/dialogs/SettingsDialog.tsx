import { RotateCcw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { DecodingOptions } from '../../engine/api/types';
import { useQuery } from '../requests/use-query';
import { changeSettings, useDecodingNote } from '../state/decoding';
import { useDialog } from '../state/dialogs';
import { IconButton } from '../widgets/IconButton';
import { Select } from '../widgets/Select';
import { TextInput } from '../widgets/TextInput';
import { FormDialog } from './FormDialog';

type Setting = DecodingOptions['settings'][number];

interface InputProps {
  readonly setting: Setting;
  readonly value: string;
  readonly onChange: (value: string) => void;
}

function SettingInput({
  setting: { name, choices, isSwitch, expects },
  value,
  onChange,
}: InputProps): ReactNode {
  if (isSwitch)
    return (
      <input
        type="checkbox"
        aria-label={name}
        checked={value === 'true'}
        onChange={({ target }) => onChange(String(target.checked))}
      />
    );
  if (choices) return <Select label={name} options={choices} value={value} onChange={onChange} />;
  return <TextInput label={name} title={expects} placeholder="None" value={value} onChange={onChange} />;
}

function SettingsForm({ options }: { readonly options: DecodingOptions }): ReactNode {
  const { settings, plugins, pluginFolder } = options;
  const [edits, setEdits] = useState<ReadonlyMap<string, string>>(new Map());
  const [search, setSearch] = useState(useDialog.getState().subject);
  const valueOf = ({ name, value }: Setting): string => edits.get(name) ?? value;
  const edit = ({ name }: Setting, value: string): void => setEdits(new Map(edits).set(name, value));

  const note = useDecodingNote();
  const run = (): Promise<void> | void => (edits.size > 0 ? changeSettings(options, edits) : undefined);

  const shown = settings.filter(({ name, description, group }) =>
    `${name} ${description} ${group}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  return (
    <FormDialog title="Settings" width={740} note={note} submit={{ label: 'Save', run }}>
      <TextInput
        label="Search the settings"
        placeholder="Search"
        value={search}
        onChange={setSearch}
        autoFocus
      />
      <div className="settings">
        {[...new Set(shown.map(({ group }) => group))].map((group) => (
          <section key={group}>
            <h3>{group}</h3>
            {shown
              .filter((setting) => setting.group === group)
              .map((setting) => (
                <div key={setting.name}>
                  <p>
                    {setting.description} <code className="muted">{setting.name}</code>
                  </p>
                  <SettingInput
                    setting={setting}
                    value={valueOf(setting)}
                    onChange={(value) => edit(setting, value)}
                  />
                  {valueOf(setting) !== setting.fallback && (
                    <IconButton
                      icon={RotateCcw}
                      label={`Reset ${setting.name}`}
                      onPress={() => edit(setting, setting.fallback)}
                    />
                  )}
                </div>
              ))}
          </section>
        ))}
        {shown.length === 0 && <p className="muted">No setting has those words.</p>}
        {search === '' && (
          <section>
            <h3>Plugins</h3>
            {plugins.map((path) => (
              <p key={path}>
                <code>{path}</code>
              </p>
            ))}
            <p className="muted">
              Plugins in <code>{pluginFolder}</code> are loaded whenever a capture opens.
            </p>
          </section>
        )}
      </div>
    </FormDialog>
  );
}

export function SettingsDialog(): ReactNode {
  const { data: options } = useQuery('decoding', {});
  return options && <SettingsForm options={options} />;
}
