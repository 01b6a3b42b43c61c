import { Check, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu, MenuItem, MenuTrigger, Popover } from 'react-aria-components';
import type { ThemeChoice } from '../../engine/api/types';
import { useTheme } from '../state/theme';
import { chooseTheme } from '../state/workspace';
import { IconButton } from '../widgets/IconButton';

const TITLES: Readonly<Record<ThemeChoice, string>> = {
  system: 'As the system',
  light: 'Light',
  dark: 'Dark',
};

export function ThemeMenu({ choice }: { readonly choice: ThemeChoice }): ReactNode {
  const { theme } = useTheme();
  return (
    <MenuTrigger>
      <IconButton icon={theme === 'dark' ? Moon : Sun} label="Theme" />
      <Popover className="popover" placement="bottom end" offset={4}>
        <Menu
          selectionMode="single"
          selectedKeys={[choice]}
          onAction={(key) => chooseTheme(key as ThemeChoice)}
        >
          {Object.entries(TITLES).map(([key, title]) => (
            <MenuItem key={key} id={key} textValue={title}>
              {title} {key === choice && <Check size={14} />}
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
