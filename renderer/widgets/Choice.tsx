import type { ReactNode } from 'react';
import { ToggleButton, ToggleButtonGroup } from 'react-aria-components';

interface Props<Key extends string> {
  readonly label: string;
  /** Titles by key. */
  readonly options: Readonly<Record<Key, string>>;
  readonly value: Key;
  readonly onChange: (value: Key) => void;
}

/** One of a few, side by side. */
export function Choice<Key extends string>({ label, options, value, onChange }: Props<Key>): ReactNode {
  return (
    <ToggleButtonGroup
      className="choice"
      aria-label={label}
      selectedKeys={[value]}
      disallowEmptySelection
      onSelectionChange={([key]) => onChange(key as Key)}
    >
      {Object.entries<string>(options).map(([key, title]) => (
        <ToggleButton key={key} id={key}>
          {title}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
