import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
const USUAL_PLACES = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  join(process.env.PROGRAMFILES ?? '', 'Google/Chrome/Application/chrome.exe'),
];

const onPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)));

export const chromiumPath =
  process.env.SPINDRIFT_CHROMIUM ??
  [...onPath, ...USUAL_PLACES, chromium.executablePath()].find((path) => existsSync(path));

export const NO_CHROMIUM =
  'The browser tests need Chromium or Chrome. Install one (on Debian: apt install chromium), or set SPINDRIFT_CHROMIUM to its path.';

/** The flags keep the browser from calling home. */
export const launchOptions = {
  executablePath: chromiumPath,
  args: [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ],
};
