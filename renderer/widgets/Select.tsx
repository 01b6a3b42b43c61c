import type { ReactNode } from 'react';

interface Props<Key extends string> {
  readonly label: string;
  /** Titles by key, or keys that are their own titles. */
  readonly options: Readonly<Record<Key, string>> | readonly Key[];
  readonly value: Key;
  readonly onChange: (value: Key) => void;
}

export function Select<Key extends string>({ label, options, value, onChange }: Props<Key>): ReactNode {
  const entries = Array.isArray(options)
    ? options.map((key: Key) => [key, key])
    : Object.entries<string>(options as Record<Key, string>);
  return (
    <select
      className="input"
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(target.value as Key)}
    >
      {entries.map(([key, title]) => (
        <option key={key} value={key}>
          {title}
        </option>
      ))}
    </select>
  );
}
