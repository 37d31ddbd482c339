import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { audit } from './support/audit.ts';
import { electronPath, WHY_NO_ELECTRON } from './support/runtimes.ts';
import { addAndPair, button } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test.skip(!electronPath, `Electron cannot start, as ${WHY_NO_ELECTRON}.`);

// It takes real time, as an alert waits for other boards to join it.
test('kept running, the app shows an alert with its window closed, opens at it, and quits', async ({
  folder,
  keep,
  launch,
}) => {
  const [board, { page, electron, close }] = await Promise.all([
    keep(startVirtualBoard({ light: true, pairable: true })),
    launch(),
  ]);
  const main = electron!.evaluate.bind(electron);
  const engineAddress = () => readFileSync(join(folder, 'data/engine.address'), 'utf8');
  await addAndPair(page, board);
  const firstEngine = engineAddress();
  await button(page, 'Preferences').click();
  await page.getByRole('checkbox', { name: 'Keep running when the window is closed' }).check();
  await audit(page);
  await main(({ Notification }) => {
    // This journey must not reach the user's desktop.
    Notification.prototype.show = function () {
      globalThis.shown = this;
    };
  });
  await page.close();

  board.fillFlash(1000);
  await board.reset();
  await expect
    .poll(() => main(() => globalThis.shown?.title), { timeout: 90_000 })
    .toContain('almost out of flash');
  const [reopened] = await Promise.all([
    electron!.waitForEvent('window'),
    main(() => void globalThis.shown.emit('click')),
  ]);
  await expect(reopened.getByRole('region', { name: 'Needs attention' })).toBeVisible();
  expect(engineAddress()).toBe(firstEngine);

  await reopened.close();
  const exited = once(electron!.process(), 'exit');
  await close();
  expect(await exited).toEqual([0, null]);
});
