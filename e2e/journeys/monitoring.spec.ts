import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { crash, crashingScript } from '../support/crashing.ts';
import { audit } from './support/audit.ts';
import { addAndPair, button, openTab, pickFile, rowOf, saveAs } from './support/steps.ts';
import { expect, test } from './support/test.ts';

test("a failure is followed from its alert to the crash's source line, the log and the graph", async ({
  folder,
  keep,
  launch,
}) => {
  const { script, map } = await crashingScript();
  const [board, other, { page, electron }] = await Promise.all([
    keep(startVirtualBoard({ pairable: true, bundle: script })),
    keep(startVirtualBoard({ pairable: true, light: true })),
    launch(),
  ]);
  const goTo = async (name: string) => {
    await page.getByRole('navigation').getByRole('button', { name }).click();
    return page.getByRole('region', { name, exact: true });
  };
  await addAndPair(page, other);
  await addAndPair(page, board);

  await test.step("the fleet's log is filtered by tag and board, and counts a flood", async () => {
    const logs = await goTo('Logs');
    for (let line = 0; line < 1000; line++) other.log('I', 'flood', 'again');
    await expect(logs.getByText(/^\d+ dropped$/)).toBeVisible();
    board.log('W', 'pump', 'Pressure is rising');
    await button(logs, 'pump').click();
    await expect(logs.getByText('1 line', { exact: true })).toBeVisible();
    await audit(page);
    await logs.getByLabel('Board name').fill(other.id);
    await expect(logs.getByText('No line matches')).toBeVisible();
  });

  await test.step('a crash is mapped to source, and leads to its lines', async () => {
    const crashes = await goTo('Crashes');
    await expect(crashes).toContainText('No crashes');
    board.fillFlash(1000);
    await crash(board);
    await expect(crashes).toContainText('There is no source map');
    await writeFile(join(folder, 'bundle.js.map'), map);
    await pickFile(page, 'Add map…', join(folder, 'bundle.js.map'));
    await expect(crashes.getByRole('region', { name: 'Stack' })).toContainText(/crashing-script\.ts:\d+/);
    await expect(crashes).toContainText('Pressure is rising');
    await audit(page);
    await button(crashes, 'Open the log there').click();
    await expect(page.getByRole('log').locator('[aria-current]')).toBeInViewport();
  });

  await test.step('the graph marks the crash, zooms, exports, and leads to the log', async () => {
    const heap = await openTab(page, 'Heap');
    await expect(heap.getByText('1 crash', { exact: true })).toBeVisible();
    await audit(page);
    const graph = heap.getByRole('img').first();
    const { x, y, width } = (await graph.boundingBox())!;
    await page.mouse.move(x + width / 2, y + 40);
    await page.mouse.down();
    await page.mouse.move(x + width - 22, y + 40, { steps: 3 });
    await page.mouse.up();
    await expect(button(heap, '5 min')).toHaveAttribute('aria-pressed', 'false');
    await button(heap, '5 min').click();

    const csv = join(folder, 'heap.csv');
    await saveAs({ page, electron }, csv, button(heap, 'Export as CSV'));
    await expect.poll(() => readFile(csv, 'utf8').catch(() => '')).toContain(`Z,${board.id},`);

    await graph.press('ArrowLeft');
    await graph.press('Enter');
    await expect(page.getByRole('log').locator('[aria-current]')).toBeInViewport();
  });

  await test.step('two boards are compared', async () => {
    await rowOf(page, other).getByRole('checkbox').check();
    await rowOf(page, board).getByRole('checkbox').check();
    await button(page, 'Compare heap').click();
    await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([/ KB$/, / KB$/]);
    await audit(page);
    await page.keyboard.press('Escape');
  });

  await test.step('the full flash is an alert until dismissed', async () => {
    await expect(rowOf(page, board).getByRole('img', { name: 'almost out of flash' })).toBeVisible();
    const alerts = await goTo('Alerts');
    await expect(alerts.getByRole('region', { name: 'Needs attention' })).toContainText(
      'almost out of flash',
    );
    await audit(page);
    await button(alerts, 'Dismiss').click();
    await expect(alerts.getByRole('region', { name: 'Needs attention' })).toBeHidden();
  });
});
