import { desktop } from '../state/desktop';
import { useWorkspace } from '../state/workspace';
import { useKeys } from '../widgets/keys';
import { COMMANDS, type Command } from './commands';

export function useAvailableCommands(): Command[] {
  const isOpen = useWorkspace((workspace) => Boolean(workspace.app?.capture));
  return COMMANDS.filter((command) => isOpen || command.worksWithoutCapture);
}

export function useCommandKeys(): void {
  const commands = useAvailableCommands().filter((command) => !(desktop && command.isInNativeMenu));
  useKeys(Object.fromEntries(commands.flatMap(({ keys = [], run }) => keys.map((key) => [key, run]))));
}
