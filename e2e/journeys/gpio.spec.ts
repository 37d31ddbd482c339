import { startVirtualBoard } from '../../app/simulator/board.ts';
import { audit } from './support/audit.ts';
import { addAndPair, button, openPin, openTab } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a pin is labelled, pulled, toggled and pulsed, and no level shows once the board is off', async ({
  keep,
  launch,
}) => {
  const [board, { page }] = await Promise.all([
    keep(startVirtualBoard({ light: true, pairable: true })),
    launch(),
  ]);
  await addAndPair(page, board);
  const pin = await openPin(page, 5);

  await pin.getByRole('textbox').fill('pump');
  await page.keyboard.press('Enter');
  await button(pin, 'Pull up').click();
  await expect(page.getByRole('radio', { name: 'GPIO 5, pump, Input, High' })).toBeChecked();
  board.pins.driveInput(5, 0);
  await expect(pin.getByRole('status')).toHaveText('Low');

  await button(pin, 'Toggle').click();
  await expect(pin).toContainText('Last set by');
  expect(board.pins.read(5)).toEqual({ mode: 'output', level: 1 });
  await pin.getByRole('spinbutton').fill('60000');
  await button(pin, 'Pulse').click();
  await expect(pin).toContainText('In a pulse');
  await audit(page);
  await button(pin, 'Low').click();
  await expect(pin).toContainText('Output');

  await pin.getByRole('textbox').fill('12');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText("a pin's number");
  await expect(await openPin(page, 19)).toContainText('Wired to the USB port');

  await board.close();
  await expect(await openTab(page, 'GPIO')).toContainText('The pins cannot be read');
  await expect(page.getByRole('radio')).toHaveCount(0);
});
