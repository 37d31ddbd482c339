import { startVirtualBoard } from '../../app/simulator/board.ts';
import { addPort, button, details, openPin, openTab, rows } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test('a stock board on a port shows its warnings, keeps its relay on, and takes typed commands', async ({
  keep,
  launch,
}) => {
  const [board, { page }] = await Promise.all([keep(startVirtualBoard({ stock: 'latest' })), launch()]);
  board.pins.set(4, 1);
  await addPort(page, board.serial);
  await expect(rows(page)).toContainText('Online');
  await expect(details(page)).toContainText('open Wi-Fi network');
  await button(details(page), 'Dismiss').click();
  await expect(details(page)).toContainText('claude-opus-4-5');

  await button(await openPin(page, 5), 'High').click();
  await expect.poll(() => board.pins.read(5).level).toBe(1);

  const terminal = await openTab(page, 'Terminal');
  await terminal.getByRole('textbox').pressSequentially('wifi_status\n');
  await expect(terminal).toContainText('WiFi connected: yes');
  expect(board.pins.read(4)).toEqual({ mode: 'output', level: 1 });

  const ink = () => terminal.locator('.xterm-rows').evaluate((element) => getComputedStyle(element).color);
  const inLight = await ink();
  await button(page, 'Preferences').click();
  await button(page, 'Dark').click();
  await button(page, 'Done').click();
  await expect.poll(ink).not.toBe(inLight);
});

test('a stock board stays open when its address joins its port, and its Firmware tab leads to the move', async ({
  keep,
  launch,
}) => {
  const [board, { page }] = await Promise.all([keep(startVirtualBoard({ stock: 'latest' })), launch()]);
  await addPort(page, board.serial);
  await expect(rows(page)).toContainText('Online');
  await button(page, 'Add board').click();
  await page.getByRole('dialog').getByRole('textbox').fill(`${board.host}:${board.gatewayPort}`);
  await page.keyboard.press('Enter');
  await button(details(page), 'Add').click();

  await button(await openTab(page, 'Firmware'), 'Move from stock…').click();
  await expect(button(page.getByRole('dialog'), 'Move to managed firmware')).toBeVisible();
});
