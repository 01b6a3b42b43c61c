import { Clock, Columns3, FileOutput, Hash, Paintbrush, Search, Shuffle } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton } from '../commands/CommandButton';
import { timeFormatEntries } from '../commands/commands';
import { useHabit } from '../state/habits';
import { IconButton } from '../widgets/IconButton';
import { MenuButton } from '../widgets/MenuEntries';

export function PacketTools(): ReactNode {
  const time = useHabit('timeFormat');
  return (
    <>
      <CommandButton name="find" icon={Search} />
      <CommandButton name="goTo" icon={Hash} />
      <MenuButton placement="bottom end" entries={timeFormatEntries(time)}>
        <IconButton icon={Clock} label="Time Format" />
      </MenuButton>
      <CommandButton name="columns" icon={Columns3} />
      <CommandButton name="colouring" icon={Paintbrush} />
      <CommandButton name="decodeAs" icon={Shuffle} />
      <CommandButton name="exportPackets" icon={FileOutput} />
    </>
  );
}
