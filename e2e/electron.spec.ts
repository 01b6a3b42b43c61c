import { join } from 'node:path';
import { _electron as electron, expect, test } from '@playwright/test';
import { findElectron } from '../cli/desktop';
import { ROOT, samplePath, scratchFolder } from '../testing/command';
import { field, gridRows } from './app';

const found = findElectron(false);

test('the desktop window opens its argument and drills into a flow', async () => {
  if ('whyNot' in found) console.warn(`Skipped the Electron journey: ${found.whyNot}.`);
  test.skip('whyNot' in found, found.whyNot);
  const config = scratchFolder();
  const app = await electron.launch({
    executablePath: found.path,
    args: [join(ROOT, 'dist/node/electron.js'), samplePath('incast')],
    env: { ...process.env, SPINDRIFT_CONFIG_DIR: config.path },
  });
  try {
    const page = await app.firstWindow();
    await gridRows(page, 'Flows').first().click();
    await page.getByRole('button', { name: 'Next episode' }).click();
    await expect(field(page, 'Trimmed by a switch')).toBeVisible();
  } finally {
    await app.close();
    config.remove();
  }
});
