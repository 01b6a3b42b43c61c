import { Fragment, type ReactNode } from 'react';
import { Group, Panel, Separator, type Layout } from 'react-resizable-panels';

interface Props {
  /** Sizes are remembered under this name while the app is open. */
  readonly name: string;
  readonly orientation: 'horizontal' | 'vertical';
  /** Each child's size at first, as CSS. One without takes the rest. */
  readonly sizes: readonly (string | undefined)[];
  readonly children: readonly ReactNode[];
}

const MIN_PANE_PIXELS = { horizontal: 260, vertical: 48 } as const;
const layouts = new Map<string, Layout>();

export function Split({ name, orientation, sizes, children }: Props): ReactNode {
  return (
    <Group
      orientation={orientation}
      defaultLayout={layouts.get(name)}
      onLayoutChanged={(layout) => layouts.set(name, layout)}
    >
      {children.map((child, index) => (
        <Fragment key={index}>
          {index > 0 && <Separator className="separator" aria-label="Resize" />}
          <Panel
            id={`${name}-${index}`}
            className="pane"
            defaultSize={sizes[index]}
            minSize={MIN_PANE_PIXELS[orientation]}
          >
            {child}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
