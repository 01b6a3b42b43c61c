import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../widgets/IconButton';
import { commandEntry, type CommandName } from './commands';

export function CommandButton({
  name,
  icon,
}: {
  readonly name: CommandName;
  readonly icon: LucideIcon;
}): ReactNode {
  const { title, shortcut, run } = commandEntry(name);
  return <IconButton icon={icon} label={title.replace('…', '')} shortcut={shortcut} onPress={run} />;
}
