import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { formatCount } from '../display/units';
import { samplePath } from '../testing/command';
import { applyFilter, column, pick, printed, screenLink, statusBar, test } from './app';

const INCAST = samplePath('incast');
const BYTES = readFileSync(INCAST);
/** In the middle of a record. */
const CUT = 10_001;
const framesIn = (file, filter = 'frame') => printed(file, filter).length;

test('packets from a pipe appear as they arrive, under the filter', async ({ page, launch }) => {
  const { input } = await launch('-');
  await screenLink(page, 'Packets').click();
  await expect(page.getByText('Waiting for packets')).toBeVisible();
  await applyFilter(page, 'uet.pds.type != 10');
  input.write(BYTES.subarray(0, CUT));
  await expect(column(page, 5).first()).toHaveText('UET');
  await expect(statusBar(page)).toContainText('Following');
  input.end(BYTES.subarray(CUT));
  await expect(statusBar(page)).toContainText(
    `${formatCount(framesIn(INCAST, 'uet.pds.type != 10'))} displayed`,
  );
  await expect(statusBar(page)).not.toContainText(/Following|damaged/);
});

test('a growing file can be followed from the File menu', async ({ page, launch, scratch }) => {
  const path = join(scratch, 'growing.pcap');
  writeFileSync(path, BYTES.subarray(0, CUT));
  await launch(path);
  await expect(statusBar(page)).toContainText('damaged');
  await page.getByRole('button', { name: /^File menu/ }).click();
  await pick(page, 'Follow as It Grows');
  await expect(statusBar(page)).toContainText('Following');
  appendFileSync(path, BYTES.subarray(CUT));
  await expect(statusBar(page)).toContainText(`${formatCount(framesIn(INCAST))} packets`);
  await statusBar(page).getByRole('button', { name: 'Stop' }).click();
  await expect(statusBar(page)).not.toContainText(/Following|damaged|cancelled/);
});

test('several chosen files open as one, whatever their compression', async ({ page, launch, scratch }) => {
  writeFileSync(join(scratch, 'incast.pcap.gz'), gzipSync(BYTES));
  await launch();
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: /^Open/ }).click(),
  ]);
  await chooser.setFiles([join(scratch, 'incast.pcap.gz'), samplePath('healthy')]);
  await expect(page.getByRole('button', { name: 'File menu: incast.pcap.gz and 1 more' })).toBeVisible();
  await expect(statusBar(page)).toContainText(
    `${formatCount(framesIn(INCAST) + framesIn(samplePath('healthy')))} packets`,
  );
});
