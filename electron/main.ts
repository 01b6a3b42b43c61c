/** The desktop shell: a window, a menu and a file dialog around the same handler that `serve` uses. */
import { parseArgs } from 'node:util';
import {
  app,
  BrowserWindow,
  dialog,
  ipcMain,
  Menu,
  nativeTheme,
  protocol,
  session,
  type IpcMainEvent,
} from 'electron';
import { PALETTES } from '../display/palette';
import { createHandler } from '../engine/api/handler';
import type { DesktopCommand } from '../engine/api/types';
import { Workspace } from '../engine/api/workspace';
import { reasonOf } from '../engine/support/errors';
import { bundlePath } from '../engine/support/paths';
import { Channel } from './channels';
import { menuTemplate } from './menu';

const SCHEME = 'spindrift';
const PAGE = `${SCHEME}://app/`;

// Not strict, because Chromium's own switches arrive here too.
const { values, positionals } = parseArgs({
  args: process.argv.slice(1),
  options: { option: { type: 'string', multiple: true } },
  strict: false,
});
/** Run as `electron script`, the first positional is the script. */
const fileArgument = positionals.at(process.defaultApp ? 1 : 0);
const workspace = new Workspace((values.option ?? []).map(String));

let window: BrowserWindow | undefined;
let pageListens = false;
const heldCommands: DesktopCommand[] = [];

function send(command: DesktopCommand): void {
  if (window && pageListens) window.webContents.send(Channel.command, command);
  else heldCommands.push(command);
}

function refreshMenu(): void {
  const template = menuTemplate(
    workspace.state(),
    { chooseFile, openFile, send },
    process.platform === 'darwin',
  );
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

function openFile(path: string): void {
  workspace.openFile(path).then(
    () => {
      app.addRecentDocument(path);
      refreshMenu();
      send({ name: 'refresh' });
    },
    (error: unknown) => send({ name: 'problem', message: reasonOf(error) }),
  );
}

function chooseFile(): void {
  if (!window) return;
  const filters = [
    { name: 'Captures', extensions: ['pcap', 'pcapng', 'cap', 'ntar'] },
    { name: 'All files', extensions: ['*'] },
  ];
  void dialog.showOpenDialog(window, { properties: ['openFile'], filters }).then(({ filePaths }) => {
    if (filePaths.length > 0) openFile(filePaths[0]);
  });
}

function onPageMessage(channel: string, act: (value: unknown) => void): void {
  ipcMain.on(channel, (event: IpcMainEvent, value: unknown) => {
    if (event.senderFrame?.url.startsWith(PAGE)) act(value);
  });
}

function createWindow(): void {
  window = new BrowserWindow({
    width: 1440,
    height: 900,
    minWidth: 960,
    minHeight: 600,
    title: 'Spindrift',
    backgroundColor: PALETTES[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'].surface,
    webPreferences: {
      preload: bundlePath('preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      // The spelling checker would download dictionaries.
      spellcheck: false,
    },
  });
  window.on('closed', () => (window = undefined));
  window.webContents.on('will-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  void window.loadURL(PAGE);
}

function start(): void {
  protocol.handle(SCHEME, createHandler(workspace));
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  onPageMessage(Channel.chooseFile, chooseFile);
  onPageMessage(Channel.openDropped, (path) => typeof path === 'string' && path !== '' && openFile(path));
  onPageMessage(Channel.listening, () => {
    pageListens = true;
    for (const command of heldCommands.splice(0)) send(command);
  });
  refreshMenu();
  createWindow();
  if (fileArgument) openFile(fileArgument);
}

// Both must happen before the app is ready.
protocol.registerSchemesAsPrivileged([
  { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, stream: true } },
]);
app.on('open-file', (event, path) => {
  event.preventDefault();
  void app.whenReady().then(() => openFile(path));
});

app.setName('Spindrift');
app.on('window-all-closed', () => app.quit());
app.on('quit', () => workspace.removeUploads());
// Not awaited: Electron becomes ready only after an ES module entry has finished loading.
void app.whenReady().then(start);
