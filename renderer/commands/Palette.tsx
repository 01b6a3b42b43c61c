import type { ReactNode } from 'react';
import {
  Autocomplete,
  Dialog,
  Input,
  Keyboard,
  Menu,
  MenuItem,
  Modal,
  ModalOverlay,
  Text,
  TextField,
} from 'react-aria-components';
import { applyFilter } from '../filter/filter-state';
import { closeDialog } from '../state/dialogs';
import { useHabit } from '../state/habits';
import { useWorkspace } from '../state/workspace';
import { workingKeys, type Command } from './commands';
import { useAvailableCommands } from './use-commands';

/** Either spelling of "colour" finds the rules. */
const simplified = (text: string): string => text.toLowerCase().replaceAll('colour', 'color');

const hasEveryWord = (text: string, typed: string): boolean =>
  simplified(typed)
    .split(/\s+/)
    .every((word) => simplified(text).includes(word));

function runAfterClosing({ run }: Command): void {
  closeDialog();
  // Closing hands the focus back a frame later, and would take it from a command that asks for it.
  requestAnimationFrame(() => requestAnimationFrame(run));
}

export function Palette(): ReactNode {
  const isOpen = useWorkspace((workspace) => Boolean(workspace.app?.capture));
  const saved = useHabit('savedFilters').map(({ name, filter }): Command => ({
    group: 'Filter',
    title: `Apply “${name}”`,
    run: () => applyFilter(filter),
  }));
  const commands = [...useAvailableCommands(), ...(isOpen ? saved : [])];
  return (
    <ModalOverlay className="overlay" isOpen isDismissable onOpenChange={closeDialog}>
      <Modal className="popover palette">
        <Dialog aria-label="Command palette">
          <Autocomplete filter={hasEveryWord}>
            <TextField aria-label="Command" autoFocus>
              <Input className="input" placeholder="Type a command" />
            </TextField>
            <Menu
              aria-label="Commands"
              renderEmptyState={() => <span className="muted">No command has those words.</span>}
            >
              {commands.map((command, index) => (
                <MenuItem
                  key={index}
                  id={index}
                  textValue={`${command.group} ${command.title}`}
                  onAction={() => runAfterClosing(command)}
                >
                  <Text slot="label">
                    <span className="muted">{command.group}</span> {command.title}
                  </Text>
                  {workingKeys(command).length > 0 && <Keyboard>{workingKeys(command)[0]}</Keyboard>}
                </MenuItem>
              ))}
            </Menu>
          </Autocomplete>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}
