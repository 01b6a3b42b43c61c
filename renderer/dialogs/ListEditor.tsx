import { ChevronDown, ChevronUp, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { moved } from '../widgets/arrays';
import { IconButton } from '../widgets/IconButton';

interface Props<Item> {
  readonly noun: string;
  readonly items: readonly Item[];
  readonly onChange: (items: Item[]) => void;
  readonly blank: Item;
  readonly maxItems?: number;
  /** The inputs of one row, and their headings and widths as CSS grid tracks. */
  readonly inputs: (item: Item, change: (changed: Partial<Item>) => void) => ReactNode;
  readonly headings: readonly (readonly [title: string, width: string])[];
}

/** Rows that can be added, changed, reordered and removed. */
export function ListEditor<Item>({
  noun,
  items,
  onChange,
  blank,
  maxItems = Infinity,
  inputs,
  headings,
}: Props<Item>): ReactNode {
  const style = { gridTemplateColumns: `${headings.map(([, width]) => width).join(' ')} 78px` };
  return (
    <div className="list-editor">
      {items.length > 0 && (
        <div className="muted" style={style} aria-hidden>
          {headings.map(([title], index) => (
            <span key={index}>{title}</span>
          ))}
        </div>
      )}
      {items.map((item, index) => (
        <div key={index} style={style} role="group" aria-label={`${noun} ${index + 1}`}>
          {inputs(item, (changed) => onChange(items.with(index, { ...item, ...changed })))}
          <span className="row-buttons">
            <IconButton
              icon={ChevronUp}
              label="Move up"
              isDisabled={index === 0}
              onPress={() => onChange(moved(items, index, index - 1))}
            />
            <IconButton
              icon={ChevronDown}
              label="Move down"
              isDisabled={index === items.length - 1}
              onPress={() => onChange(moved(items, index, index + 1))}
            />
            <IconButton icon={Trash2} label="Remove" onPress={() => onChange(items.toSpliced(index, 1))} />
          </span>
        </div>
      ))}
      <Button
        className="button"
        isDisabled={items.length >= maxItems}
        onPress={() => onChange([...items, blank])}
      >
        <Plus size={13} /> Add a {noun}
      </Button>
    </div>
  );
}
