/** The few things that differ between the Electron window and a browser tab. */
import type { DesktopBridge } from '../../engine/api/types';
import { exportWhatIsShown } from './export';
import { showProblem } from './messages';
import { closeCapture, openCopiesOf, refresh, reloadCapture } from './workspace';

export const desktop = (globalThis as { spindriftDesktop?: DesktopBridge }).spindriftDesktop;

export function chooseFile(): void {
  if (desktop) return desktop.chooseFile();
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.addEventListener('change', () => input.files?.length && void openCopiesOf([...input.files]));
  input.click();
}

export function openDropped(files: FileList): void {
  if (desktop) desktop.openDropped([...files]);
  else void openCopiesOf([...files]);
}

export function listenToDesktop(): void {
  const actions = { refresh, reload: reloadCapture, close: closeCapture, export: exportWhatIsShown };
  desktop?.onCommand((command) =>
    command.name === 'problem' ? showProblem(command.message) : void actions[command.name](),
  );
}
