import { chooseFile, desktop } from '../state/desktop';
import { exportWhatIsShown } from '../state/export';
import { goBack, goForward, goTo } from '../state/view';
import { reloadCapture, useWorkspace } from '../state/workspace';
import { useKeys } from '../widgets/keys';

export function useAppShortcuts(): void {
  const isOpen = useWorkspace((workspace) => Boolean(workspace.app?.capture));
  // In the desktop app the menu has these keys.
  useKeys(
    desktop
      ? {}
      : { 'Mod+o': chooseFile, ...(isOpen && { 'Mod+r': reloadCapture, 'Mod+e': exportWhatIsShown }) },
  );
  useKeys(
    isOpen
      ? {
          'Alt+ArrowLeft': goBack,
          'Alt+ArrowRight': goForward,
          1: () => goTo({ screen: 'overview' }),
          2: () => goTo({ screen: 'flows' }),
          3: () => goTo({ screen: 'packets' }),
        }
      : {},
  );
}
