import type { Page } from '@playwright/test';
import { startVirtualFleet } from '../../app/simulator/fleet.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { usingModel, writeImage } from './support/boards.ts';
import { button, openTab, rowOf, rows, say, updateTo } from './support/steps.ts';
import { expect, test } from './support/test.ts';

const REQUEST = 'Remember that the plants need water on Fridays, and set pin 4 high';
const MEMORY = '# Memory\n\n- The plants need water on Fridays.\n';
const CALLS = [
  { name: 'write_file', input: { path: '/spiffs/memory/MEMORY.md', content: MEMORY } },
  { name: 'gpio_write', input: { pin: 4, state: 1 } },
];

async function expectTheTurnEverywhere(page: Page) {
  const chat = await openTab(page, 'Chat');
  await expect(chat.getByText(REQUEST)).toHaveCount(1);
  await expect(chat.getByText('Noted, and pin 4 is high.')).toHaveCount(1);
  await expect(chat.getByRole('group')).toHaveText([/write_file.*MEMORY\.md/, /gpio_write.*"pin":4/]);

  const memory = await openTab(page, 'Memory');
  await button(memory, 'MEMORY.md').click();
  await expect(memory.getByRole('textbox', { name: 'File content' })).toHaveText(MEMORY.replaceAll('\n', ''));

  const gpio = await openTab(page, 'GPIO');
  await expect(gpio.getByRole('radio', { name: 'GPIO 4, Output, High' })).toBeChecked();
  await expect(gpio.getByRole('radio', { name: 'GPIO 5, Unused, Low' })).toBeAttached();

  const logs = await openTab(page, 'Logs');
  await logs.getByRole('searchbox').fill('agent');
  await expect(logs.getByRole('log')).toContainText(
    /Turn started.*write_file: ok.*gpio_write: ok.*Turn done/,
  );

  const heap = await openTab(page, 'Heap');
  await expect(heap.getByText('1 turn', { exact: true })).toBeVisible();
  await expect(heap.getByRole('region', { name: 'PSRAM' })).toContainText(/Free now[\d.]+ MB/);
  await expect.poll(() => heap.locator('canvas').first().evaluate(countTurnBandPixels)).toBeGreaterThan(0);
}

/** The band is the graph's only amber. */
function countTurnBandPixels(canvas: HTMLCanvasElement) {
  const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, index) => index % 4 === 0 && red > data[index + 2] + 100).length;
}

test('boards are found, paired, talked to and updated, and all is there after a restart', async ({
  folder,
  keep,
  launch,
}) => {
  const model = await keep(
    serveModel(({ results }) =>
      results.length === 0 ? { calls: CALLS } : { text: 'Noted, and pin 4 is high.' },
    ),
  );
  const { boards } = await keep(
    startVirtualFleet({ count: 5, pairable: true, version: '1.0.0', settings: usingModel(model) }),
  );
  const [board] = boards;
  const first = await launch();
  const { page } = first;

  await test.step('five boards appear by mDNS, and are paired', async () => {
    await expect(rows(page)).toHaveText(boards.map(() => /Virtual.*Not paired/));
    await button(page, 'Pair all').click();
    await expect(rows(page)).toHaveText(boards.map(() => /Virtual.*Online.*1\.0\.0/));
  });

  await test.step('the agent writes MEMORY.md and sets a pin', async () => {
    await rowOf(page, board).click();
    await say(page, REQUEST);
    await expectTheTurnEverywhere(page);
    expect(board.files.text('memory/MEMORY.md')).toBe(MEMORY);
    expect(board.pins.read(4)).toEqual({ mode: 'output', level: 1 });
  });

  await test.step('the board is updated over the air', async () => {
    const firmware = await openTab(page, 'Firmware');
    await updateTo(page, await writeImage(folder, { version: '1.1.0' }), '1.1.0');
    await expect(firmware).toContainText('Updated to 1.1.0.');
    await expect(firmware).toContainText(/Running version\s*1\.1\.0/);
  });

  await test.step('everything is there after a restart', async () => {
    await first.close();
    const { page } = await launch();
    await expect(rows(page)).toHaveText(boards.map(() => /Online/));
    await expect(rowOf(page, board)).toContainText('1.1.0');
    await rowOf(page, board).click();
    await expectTheTurnEverywhere(page);
    const firmware = await openTab(page, 'Firmware');
    await expect(firmware.getByRole('region', { name: 'History' })).toContainText(
      /Updated\s*1\.0\.0 → 1\.1\.0/,
    );
  });
});
