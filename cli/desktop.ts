/** What the command needs from the desktop: a display, a browser, and Electron. */
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

/** Electron fetches its binary on first use, with tools that need this Node. */
const ELECTRON_NODE = { major: 22, minor: 12 };

const hasDisplay = (): boolean =>
  process.platform === 'darwin' ||
  process.platform === 'win32' ||
  !!(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Quietly does nothing without a browser: the address has been printed. */
export function openInBrowser(address: string): void {
  if (!hasDisplay()) return;
  const opener =
    process.platform === 'darwin' ? 'open' : process.platform === 'win32' ? 'explorer.exe' : 'xdg-open';
  spawn(opener, [address], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

function nodeCanFetchElectron(): boolean {
  const [major, minor] = process.versions.node.split('.').map(Number);
  return major > ELECTRON_NODE.major || (major === ELECTRON_NODE.major && minor >= ELECTRON_NODE.minor);
}

/** Electron's executable, or why there is none to run. */
export function findElectron(mayFetch: boolean): { path: string } | { whyNot: string } {
  let folder: string;
  try {
    folder = dirname(require.resolve('electron'));
  } catch {
    return { whyNot: 'Electron is not installed' };
  }
  const hasBinary = existsSync(join(folder, 'path.txt'));
  if (!hasBinary && !nodeCanFetchElectron()) {
    return {
      whyNot: `Electron has no binary here, and fetching it needs Node ${ELECTRON_NODE.major}.${ELECTRON_NODE.minor} or later`,
    };
  }
  if (!hasBinary && !mayFetch) return { whyNot: 'Electron has no binary here' };
  if (!hasDisplay()) return { whyNot: 'there is no display' };
  try {
    return { path: require('electron') as string };
  } catch {
    return { whyNot: 'Electron’s binary could not be fetched' };
  }
}
