import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { filesIn, findPlanted } from '../support/planted.ts';
import { audit } from './support/audit.ts';
import { browserPath } from './support/runtimes.ts';
import { button, openTab, pickFile, rowOf } from './support/steps.ts';
import { expect, test } from './support/test.ts';
import { inClassroom, NETWORK, walkWizard } from './support/wizard.ts';

test('a blank board is set up, given a profile by a roster, and reset for its next owner', async ({
  folder,
  keep,
  launch,
}) => {
  const model = await keep(serveModel(() => ({ text: 'I am Mimi.' }), { apiKey: 'sk-right' }));
  const board = await keep(startVirtualBoard(inClassroom));
  const { page, close } = await launch();
  const dialog = page.getByRole('dialog');
  await walkWizard(page, { folder, serial: board.serial, modelUrl: model.url }, async (step) => {
    if (step === 'wifi' || step === 'hello') await audit(page);
  });
  await expect(rowOf(page, board)).toContainText(/kitchen.*Online/);
  expect(model.requests).toHaveLength(1);

  await page.getByRole('navigation').getByText('Profiles').click();
  await button(page, 'New profile').click();
  await dialog.getByRole('textbox').fill('Class');
  await page.keyboard.press('Enter');
  await page.getByLabel('Add a setting…').selectOption('llm.model');
  await page.getByLabel('llm.model', { exact: true }).fill('stand-out');
  await button(page, 'Save').click();

  await writeFile(join(folder, 'roster.csv'), 'Name;Tags;Profile\nkitchen;3b;class\nhall;3b;class\n');
  await page.getByRole('banner').getByRole('button').first().click();
  await dialog.getByRole('option', { name: 'from a roster' }).click();
  await pickFile(page, 'Choose a roster…', join(folder, 'roster.csv'));
  await button(dialog, 'Preview').click();
  await button(dialog, 'Set up').click();
  await expect(dialog.getByRole('listitem')).toContainText([/kitchen.*Changed/, /hall.*No board yet/]);
  await button(dialog, 'Cancel').click();
  await expect(page.getByText('Boards: 1 · Drifted: 0')).toBeVisible();
  await audit(page);

  await page.getByRole('navigation').getByText('Fleet').click();
  const manage = await openTab(page, 'Manage');
  await button(manage, 'Run the checks').click();
  await expect(manage).toContainText('Set llm.model to one that the server offers');
  await button(manage, 'Remove…').click();
  await dialog.getByRole('radio', { name: 'Reset for the next owner' }).check();
  await button(dialog, 'Reset for the next owner').click();
  await expect.poll(() => board.settings.get('llm_config', 'api_key')).toBeNull();

  // What was typed into the wizard is in no file, those of the window's profile included.
  await page.evaluate(() => localStorage.setItem('control', 'left in the profile'));
  await close();
  const typed = { password: NETWORK.password, key: 'sk-right', wrongKey: 'sk-wrong' };
  const finds = findPlanted({ ...typed, control: 'left in the profile' }, filesIn(folder));
  expect(finds.filter((find) => !find.startsWith('control'))).toEqual([]);
  // An outside browser's profile is elsewhere.
  if (!browserPath) expect(finds).not.toEqual([]);
});
