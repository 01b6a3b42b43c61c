import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  Button,
  Header,
  Keyboard,
  Menu,
  MenuItem,
  MenuSection,
  MenuTrigger,
  Popover,
  Text,
} from 'react-aria-components';
import type { AppState } from '../../engine/api/types';
import { chooseFile } from '../state/desktop';
import { closeCapture, openKnown, reloadCapture } from '../state/workspace';
import { MOD } from '../widgets/keys';

export function FileMenu({
  name,
  recent,
}: {
  readonly name: string;
  readonly recent: AppState['recent'];
}): ReactNode {
  return (
    <MenuTrigger>
      <Button className="button quiet file-name" aria-label={`File menu: ${name}`}>
        <span>{name}</span> <ChevronDown size={13} />
      </Button>
      <Popover className="popover" placement="bottom start" offset={4}>
        <Menu>
          <MenuSection aria-label="Capture">
            <MenuItem textValue="Open" onAction={chooseFile}>
              <Text slot="label">Open…</Text> <Keyboard>{MOD}+O</Keyboard>
            </MenuItem>
            <MenuItem textValue="Reload" onAction={reloadCapture}>
              <Text slot="label">Reload</Text> <Keyboard>{MOD}+R</Keyboard>
            </MenuItem>
            <MenuItem onAction={closeCapture}>Close</MenuItem>
          </MenuSection>
          {recent.length > 0 && (
            <MenuSection>
              <Header>Recent</Header>
              {recent.map((file) => (
                <MenuItem
                  key={file.path}
                  textValue={file.name}
                  onAction={() => openKnown({ recent: file.path })}
                >
                  <Text slot="label">{file.name}</Text>
                  <Text slot="description">{file.folder}</Text>
                </MenuItem>
              ))}
            </MenuSection>
          )}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
