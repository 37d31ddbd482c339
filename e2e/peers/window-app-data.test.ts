import { expect as playwrightExpect } from '@playwright/test';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openApp, openBrowser, serve } from '../journeys/support/launch.ts';
import { addAndPair, button, pickFile, rowOf, saveAs } from '../journeys/support/steps.ts';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';

const PASSPHRASE = '四个随机的词 and more';
/** A passphrase is made to be slow to try. */
const shows = playwrightExpect.configure({ timeout: 90_000 });

async function launch(folder: string) {
  const app = await openApp(folder);
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= app.close());
  onTestFinished(close);
  return { ...app, close };
}

async function command(page, name: string) {
  await page.getByRole('banner').getByRole('button').first().click();
  await page.getByRole('dialog').getByRole('option', { name }).click();
  return page.getByRole('dialog', { name });
}

test('a backup takes a pairing to a new computer, whose window offers the restore at once', async () => {
  const folder = tempFolder();
  const [backup, facts, dataFolder] = ['backup', 'facts.json', 'data'].map((name) => join(folder, name));
  await mkdir(dataFolder);
  const [board, app] = await Promise.all([startBoard({ light: true }), startApp({ dataFolder })]);
  await app.adopt(board);
  await app.stop();
  const old = await launch(folder);

  const diagnostics = await command(old.page, 'Diagnostics');
  await shows(diagnostics).toContainText(board.id);
  const shown = await diagnostics.getByRole('region').textContent();
  await saveAs(old, facts, button(diagnostics, 'Save the file'));
  await expect.poll(() => readFile(facts, 'utf8').catch(() => '')).toBe(shown);
  await old.page.keyboard.press('Escape');

  const backingUp = await command(old.page, 'Back up the app’s data');
  await backingUp.getByLabel('Passphrase').fill(PASSPHRASE);
  await backingUp.getByLabel('The same again').fill('another');
  await shows(backingUp.getByRole('alert')).toContainText('differ');
  await shows(button(backingUp, 'Back up')).toBeDisabled();
  await backingUp.getByLabel('The same again').fill(PASSPHRASE);
  await saveAs(old, backup, button(backingUp, 'Back up'));
  await shows(backingUp).toContainText('1 board, 1 pairing');
  await expect.poll(() => existsSync(backup)).toBe(true);
  await old.close();

  const { page } = await launch(tempFolder());
  await button(page, 'Restore a backup').click({ timeout: 90_000 });
  const restoring = page.getByRole('dialog');
  await restoring.getByLabel('Passphrase').fill(PASSPHRASE);
  await writeFile(join(folder, 'notes.txt'), 'Not a backup.');
  await pickFile(page, 'Choose a backup…', join(folder, 'notes.txt'));
  await button(restoring, 'Restore').click();
  await shows(restoring.getByRole('alert')).toContainText('not a Mimi Fleet backup');
  await shows(button(restoring, 'Restore')).toBeFocused();

  await pickFile(page, 'Choose a backup…', backup);
  await button(restoring, 'Restore').click();
  await shows(restoring).toContainText('Restored the backup');
  await button(restoring, 'Done').click();
  await shows(rowOf(page, board)).toContainText('Online');

  const archive = await command(page, 'Archive');
  await shows(archive.getByRole('status')).toContainText('set-aside');
  await button(archive, 'Delete').dblclick();
  await button(archive, 'Delete for good').click();
  await shows(archive.getByRole('status')).toBeHidden();
}, 300_000);

test('a page that is served over a damaged database repairs it', async () => {
  const folder = tempFolder();
  await mkdir(join(folder, 'data'));
  await writeFile(join(folder, 'data', 'fleet.db'), Buffer.alloc(8192, 'damaged'));
  const [board, server, browser] = await Promise.all([
    startBoard({ light: true }),
    serve(folder),
    openBrowser(folder),
  ]);
  onTestFinished(() => browser.close().finally(server.close));
  const { page } = browser;
  await page.goto(server.url);

  await button(page, 'Repair…').click({ timeout: 90_000 });
  await button(page.getByRole('dialog'), 'Check and repair').click();
  await shows(page.getByRole('dialog')).toContainText('The database is repaired');
  await button(page.getByRole('dialog'), 'Done').click();
  await addAndPair(page, board);
}, 300_000);
