import { expect } from '@playwright/test';
import { samplePath } from '../testing/command';
import { applyFilter, column, dialog, field, gridRows, screenLink, selectedFrame, test } from './app';

test.beforeEach(async ({ page, launch }) => {
  await launch(samplePath('incast'));
  await screenLink(page, 'Packets').click();
  await expect.poll(() => selectedFrame(page)).toBe(1);
});

test('a byte selects its field, which stays selected in the next packet', async ({ page }) => {
  await page.locator('.hex [data-offset="27"]').click();
  await expect(field(page, /^Source: 198\.18/)).toHaveAttribute('aria-selected', 'true');
  await expect(page.locator('.hex .selected')).toHaveText(['c6', '12', '00', /../]);
  await gridRows(page, 'Packets').nth(1).click();
  await expect.poll(() => selectedFrame(page)).toBe(2);
  await expect(field(page, /^Source: 198\.18/)).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByText('ip.src, 4 bytes at offset 26')).toBeVisible();
});

test('a frame number in the analysis is a link', async ({ page }) => {
  const link = page.getByRole('button', { name: /^\[Acknowledged in frame/ }).first();
  const target = Number(/\d+/.exec(await link.innerText())[0]);
  await link.click();
  await expect.poll(() => selectedFrame(page)).toBe(target);
  await expect(field(page, 'Acknowledges frame')).toBeAttached();
});

test('the list can be narrowed to the flow of the selected packet', async ({ page }) => {
  await page.getByRole('button', { name: 'List only flow 1' }).click();
  await expect.poll(async () => new Set(await column(page, 7).allInnerTexts())).toEqual(new Set(['1']));
});

test('the sort and the filter outlast a reload, and Escape leads from the bar to the list', async ({
  page,
}) => {
  await page.getByRole('columnheader', { name: 'No.' }).click();
  await applyFilter(page, 'frame.number <= 3');
  await expect(column(page, 1)).toHaveText(['3', '2', '1']);
  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('grid', { name: 'Packets' })).toBeFocused();
  await Promise.all([page.waitForResponse(/\/sort$/), page.keyboard.press('Control+r')]);
  await expect(column(page, 1)).toHaveText(['3', '2', '1']);
});

test('a tab puts its own filter back after another tab has applied one', async ({ page, context }) => {
  await applyFilter(page, 'frame.number <= 2');
  await expect(column(page, 1)).toHaveText(['1', '2']);
  const other = await context.newPage();
  await other.goto(page.url());
  await screenLink(other, 'Packets').click();
  await applyFilter(other, 'frame.number == 7');
  await expect(column(other, 1)).toHaveText(['7']);
  await other.close();
  await Promise.all([
    page.waitForResponse(/\/filter$/),
    page.evaluate(() => dispatchEvent(new Event('focus'))),
  ]);
  await expect(column(page, 1)).toHaveText(['1', '2']);
});

test('a flow that Decode As takes away gives way to the list of flows', async ({ page }) => {
  await page.keyboard.press('Enter');
  await expect(page.getByRole('grid', { name: 'Loss episodes' })).toBeFocused();
  await page.keyboard.press('Control+Shift+U');
  await dialog(page).getByRole('combobox', { name: 'Field' }).selectOption('ethertype');
  await dialog(page).getByRole('textbox', { name: 'Value' }).fill('0x0800');
  await dialog(page).getByRole('combobox', { name: 'Decode as' }).selectOption('data');
  await dialog(page).getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('No flows', { exact: true })).toBeVisible();
});
