/** The few things that differ between the Electron window and a browser tab. */
import type { DesktopBridge } from '../../engine/api/types';
import { exportWhatIsShown } from './export';
import { showProblem } from './messages';
import { closeCapture, openCopyOf, refresh, reloadCapture } from './workspace';

export const desktop = (globalThis as { spindriftDesktop?: DesktopBridge }).spindriftDesktop;

export function chooseFile(): void {
  if (desktop) return desktop.chooseFile();
  const input = Object.assign(document.createElement('input'), { type: 'file' });
  input.addEventListener('change', () => input.files?.[0] && void openCopyOf(input.files[0]));
  input.click();
}

export function openDropped(files: FileList): void {
  if (files.length > 1) showProblem('Drop one capture at a time.');
  else if (desktop) desktop.openDropped(files[0]);
  else void openCopyOf(files[0]);
}

export function listenToDesktop(): void {
  const actions = { refresh, reload: reloadCapture, close: closeCapture, export: exportWhatIsShown };
  desktop?.onCommand((command) =>
    command.name === 'problem' ? showProblem(command.message) : void actions[command.name](),
  );
}
