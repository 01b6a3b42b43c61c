import { Keyboard } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Dialog, DialogTrigger, Heading, Popover } from 'react-aria-components';
import { IconButton } from '../widgets/IconButton';
import { MOD, useKeys } from '../widgets/keys';

const KEYS: readonly (readonly [what: string, ...keys: string[]])[] = [
  ['Open, reload, export', `${MOD}+O`, `${MOD}+R`, `${MOD}+E`],
  ['Overview, Flows, Packets', '1', '2', '3'],
  ['Back, forward', 'Alt+←', 'Alt+→'],
  ['Open the flow of a row', 'Enter'],
  ['Next, previous loss episode', 'N', 'Shift+N'],
  ['Zoom in, out', 'W', 'S', `${MOD}+wheel`],
  ['Pan', 'A', 'D', 'Shift+wheel'],
  ['Show all', 'F'],
];

export function KeyHelp(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useKeys({ '?': () => setOpen(true) });
  return (
    <DialogTrigger isOpen={isOpen} onOpenChange={setOpen}>
      <IconButton icon={Keyboard} label="Keys" shortcut="?" />
      <Popover className="popover" placement="bottom end" offset={4}>
        <Dialog className="key-help">
          <Heading slot="title">Keys</Heading>
          <dl>
            {KEYS.map(([what, ...keys]) => (
              <div key={what}>
                <dt>{what}</dt>
                <dd>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}
