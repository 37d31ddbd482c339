import { join } from 'node:path';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { eraseBoard } from '../support/erase-board.ts';
import { addAddress, addAndPair, button, details, rowOf } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a board is added by address, paired after a press of BOOT, renamed and found by keyboard', async ({
  keep,
  launch,
}) => {
  const [board, { page }] = await Promise.all([keep(startVirtualBoard()), launch()]);

  await addAddress(page, `${board.host}:99999`);
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/port/i);
  await page.keyboard.press('Escape');

  await addAddress(page, `${board.host}:${board.port}`);
  await button(details(page), 'Pair').click();
  await expect(page.getByText('1 board is not open for pairing')).toBeVisible();
  await expect(rowOf(page, board)).toContainText('Press BOOT');
  board.pressBoot();
  await button(details(page), 'Pair').click();
  await expect(rowOf(page, board)).toContainText('Online');
  await expect(page.getByText('not open for pairing')).toBeHidden();

  await button(page, 'Rename').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('温室 <b>');
  await page.keyboard.press('Enter');
  await expect(rowOf(page, board)).toContainText('温室 <b>');
  await button(page, 'Close board').click();

  await page.keyboard.press('/');
  await page.keyboard.type('attic');
  await expect(page.getByText('No board matches')).toBeVisible();
  await page.keyboard.press('Escape');
  await page.getByRole('grid').press('ArrowDown');
  await expect(details(page).getByRole('heading', { name: '温室 <b>' })).toBeVisible();
});

test('a changed certificate is trusted only after a deliberate confirmation', async ({
  folder,
  keep,
  launch,
}) => {
  const options = { pairable: true, dir: join(folder, 'board') };
  const [board, { page }] = await Promise.all([keep(startVirtualBoard(options)), launch()]);
  await addAndPair(page, board);
  await board.close();
  eraseBoard(options.dir);
  await keep(startVirtualBoard(options));

  await expect(rowOf(page, board)).toContainText('New certificate');
  await expect(button(page, 'Pair all')).toBeHidden();
  await button(details(page), 'Review').click();
  await expect(button(page, 'Trust and pair')).toBeDisabled();
  await page.getByLabel('I erased or reflashed this board').check();
  await button(page, 'Trust and pair').click();
  await expect(rowOf(page, board)).toContainText('Online');
});
