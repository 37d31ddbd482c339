import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { audit } from './support/audit.ts';
import { openApp } from './support/launch.ts';
import { addAndPair, button, pickFile, rowOf, saveAs } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const PASSPHRASE = '四个随机的词 and more';
/** A passphrase is made to be slow to try. */
const SCRYPT = { timeout: 90_000 };

async function command(page, name: string) {
  await page.getByRole('banner').getByRole('button').first().click();
  await page.getByRole('dialog').getByRole('option', { name }).click();
  return page.getByRole('dialog', { name });
}

test('a backup takes a pairing to a new computer, which offers the restore on its first screen', async ({
  folder,
  keep,
  launch,
}) => {
  const [board, old] = await Promise.all([
    keep(startVirtualBoard({ pairable: true, light: true })),
    launch(),
  ]);
  const [backup, facts] = [join(folder, 'backup'), join(folder, 'facts.json')];
  await addAndPair(old.page, board);

  const diagnostics = await command(old.page, 'Diagnostics');
  await expect(diagnostics).toContainText(board.id);
  const shown = await diagnostics.getByRole('region').textContent();
  await saveAs(old, facts, button(diagnostics, 'Save the file'));
  await expect.poll(() => readFile(facts, 'utf8').catch(() => '')).toBe(shown);
  await old.page.keyboard.press('Escape');

  const backingUp = await command(old.page, 'Back up the app’s data');
  await backingUp.getByLabel('Passphrase').fill(PASSPHRASE);
  await backingUp.getByLabel('The same again').fill('another');
  await expect(backingUp.getByRole('alert')).toContainText('differ');
  await expect(button(backingUp, 'Back up')).toBeDisabled();
  await backingUp.getByLabel('The same again').fill(PASSPHRASE);
  await saveAs(old, backup, button(backingUp, 'Back up'));
  await expect(backingUp).toContainText('1 board, 1 pairing', SCRYPT);
  await expect.poll(() => existsSync(backup)).toBe(true);
  await old.close();

  await mkdir(join(folder, 'new'));
  const { page } = await keep(openApp(join(folder, 'new')));
  await button(page, 'Restore a backup').click();
  const restoring = page.getByRole('dialog');
  await restoring.getByLabel('Passphrase').fill(PASSPHRASE);
  await writeFile(join(folder, 'notes.txt'), 'Not a backup.');
  await pickFile(page, 'Choose a backup…', join(folder, 'notes.txt'));
  await button(restoring, 'Restore').click();
  await expect(restoring.getByRole('alert')).toContainText('not a Mimi Fleet backup');
  await audit(page, '[role=dialog]');

  await pickFile(page, 'Choose a backup…', backup);
  await button(restoring, 'Restore').click();
  await expect(restoring).toContainText('Restored the backup', SCRYPT);
  await button(restoring, 'Done').click();
  await expect(rowOf(page, board)).toContainText('Online');
});
