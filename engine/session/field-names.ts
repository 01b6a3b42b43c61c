import type { FieldInfo, FieldType } from '../../dissectors/core/field';
import { checkFilter, type FilterProblem } from '../filter';

const NUMERIC_TYPES = new Set<FieldType>(['uint', 'int', 'uint64', 'boolean', 'time', 'double']);

export const isNumericField = ({ type }: FieldInfo): boolean => NUMERIC_TYPES.has(type);

/** For a box that takes one field's name. */
export function checkFieldName(text: string, catalogue: Map<string, FieldInfo>): FilterProblem | null {
  if (catalogue.has(text.trim())) return null;
  return (
    checkFilter(text, catalogue) ?? { message: 'Give the name of one field.', start: 0, end: text.length }
  );
}
