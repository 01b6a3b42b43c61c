import type { InputHTMLAttributes, ReactNode } from 'react';

interface Props extends Omit<InputHTMLAttributes<HTMLInputElement>, 'onChange'> {
  readonly label: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
}

export const TextInput = ({ label, onChange, ...input }: Props): ReactNode => (
  <input
    className="input"
    aria-label={label}
    spellCheck={false}
    autoComplete="off"
    onChange={({ target }) => onChange(target.value)}
    {...input}
  />
);
