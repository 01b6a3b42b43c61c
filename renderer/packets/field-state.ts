/** What stays as it is from packet to packet: the open subtrees and the selected field. */
import { create } from 'zustand';
import { ancestorsOf, type KeyedField } from './field-index';

interface FieldState {
  /** By field name, where the user has chosen. */
  readonly expanded: Readonly<Record<string, boolean>>;
  readonly selectedKey: string | null;
  readonly hoveredKey: string | null;
  /** Counts the selections made outside the tree, which it must scroll to. */
  readonly reveals: number;
}

export const useFields = create<FieldState>(() => ({
  expanded: {},
  selectedKey: null,
  hoveredKey: null,
  reveals: 0,
}));

export const isAnalysis = ({ name }: KeyedField): boolean => /^flow$|\.analysis\b/.test(name);

/** The analysis is what Spindrift adds to a packet, so it starts open. */
export const isExpanded = (expanded: FieldState['expanded'], field: KeyedField): boolean =>
  expanded[field.name] ?? isAnalysis(field);

export function setExpanded(fields: readonly KeyedField[], isOpen: boolean): void {
  const changes = Object.fromEntries(fields.map(({ name }) => [name, isOpen]));
  useFields.setState(({ expanded }) => ({ expanded: { ...expanded, ...changes } }));
}

export function revealField(field: KeyedField): void {
  setExpanded(ancestorsOf(field), true);
  useFields.setState(({ reveals }) => ({ selectedKey: field.key, reveals: reveals + 1 }));
}

export const hoverField = (field?: KeyedField): void =>
  useFields.setState({ hoveredKey: field?.key ?? null });
