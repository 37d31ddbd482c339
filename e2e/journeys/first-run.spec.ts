import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { button, openTab, rows } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a first run says where it looks, and offers a demo whose data stays apart', async ({
  folder,
  launch,
}) => {
  const { page } = await launch();
  const looking = page.getByRole('heading', { name: 'Looking for boards' });
  await expect(looking).toBeVisible();
  await expect(page.getByRole('group', { name: 'Network interfaces' })).toContainText('127.0.0.1');
  await expect(button(page, 'Add an address')).toBeVisible();

  await button(page, 'Try a demo fleet').click();
  const banner = page.getByText('These boards are virtual and their model is scripted');
  await expect(banner).toBeVisible();
  await expect(rows(page).first()).toContainText(/Virtual.*Online/);

  await page.getByRole('button', { name: 'Remember that the plants' }).click();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('log')).toContainText('gpio_write');
  const memory = await openTab(page, 'Memory');
  await expect(memory.getByRole('textbox', { name: 'File content' })).toHaveText(/water on Fridays/);

  await button(page, 'Leave the demo').click();
  await expect(looking).toBeVisible();
  await expect(banner).toBeHidden();

  const data = join(folder, 'data');
  const databases = (await readdir(data)).filter((name) => /\.(db|sqlite)/.test(name));
  expect(databases).not.toEqual([]);
  for (const name of databases)
    expect((await readFile(join(data, name))).includes('Fridays'), name).toBe(false);
});
