import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { startInstalled } from '../journeys/support/installed.ts';
import { environment } from '../journeys/support/launch.ts';
import { addPort, button, details, rows } from '../journeys/support/steps.ts';
import { expect, test } from '../journeys/support/test.ts';
import { openPty } from '../peers/pty.ts';
import { commandLine } from '../support/command.ts';
import { SHIPPED_VERSION } from './shipped-version.ts';

test('the installed window has its firmware, a serial port, one instance and the command', async ({
  folder,
  keep,
  launch,
}) => {
  const board = await keep(startVirtualBoard({ light: true, blank: true }));
  const pty = await openPty(await keep(startVirtualBoard({ light: true, stock: 'latest' })), folder);
  await keep(Promise.resolve({ close: async () => pty.pull() }));
  const { page } = await launch();

  await test.step('the wizard flashes a blank board with no folder picked', async () => {
    const wizard = page.getByRole('dialog');
    await button(page, 'Set up a board').click();
    await expect(wizard.getByRole('combobox')).toContainText(SHIPPED_VERSION);
    await wizard.getByRole('textbox').fill(board.serial);
    await button(wizard, 'Continue').click();
    await expect(wizard.locator('[aria-current=step]')).toHaveText('Wi-Fi', { timeout: 90_000 });
    await page.reload();
    await expect(rows(page)).toContainText(SHIPPED_VERSION);
  });

  await test.step('a stock board is reached through serialport', async () => {
    await addPort(page, pty.path);
    await expect(details(page)).toContainText('open Wi-Fi network');
  });

  await test.step("a second start leaves it to the first, and the command joins the window's engine", async () => {
    expect(await once(startInstalled(environment(folder)), 'exit')).toEqual([0, null]);
    await promisify(execFile)(...commandLine(['name', board.id, 'pantry']), { env: environment(folder) });
    await expect(rows(page).filter({ hasText: 'pantry' })).toHaveCount(1);
    expect(page.context().pages()).toHaveLength(1);
  });
});
