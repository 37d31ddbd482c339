import type { Page } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FleetClient } from '../../app/api/client.ts';
import type { Params } from '../../app/api/methods.ts';
import { startVirtualFleet } from '../../app/simulator/fleet.ts';
import type { VirtualBoard } from '../../app/simulator/virtual-board.ts';
import {
  type MeasuredEngine,
  percentile,
  scratchFolder,
  secondsFor,
  startMeasuredEngine,
} from './harness.ts';
import { adoptAll, countStored, goTo, logAtRate, newestLineId, openWindow } from './live-fleet.ts';
import { DAY_MS, RARE_LINES, RARE_WORD, ripgrep, writeHistory } from './log-history.ts';
import { report } from './report.ts';

const SUSTAINED_SECONDS = 12;
const PAGE_LINES = 500;

async function medianMs(work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < 5; run++) times.push(1000 * (await secondsFor(() => Promise.resolve(work()))));
  return percentile(times, 0.5);
}

async function measureSearch(client: FleetClient, boardId: string, file: string): Promise<void> {
  const find = (query: Partial<Params<'logs.query'>>): Promise<unknown[]> =>
    client.call('logs.query', { limit: PAGE_LINES, ...query });
  const searches = {
    'a common word': { search: 'connected' },
    'a number': { search: '482131' },
    'errors of one board': { boardIds: [boardId], level: 'E' as const },
    'a word, six days back': { search: 'tokens', to: Date.now() - 6 * DAY_MS },
  };
  for (const [name, query] of Object.entries(searches)) {
    report({
      name: `search, first page: ${name}`,
      value: await medianMs(() => find(query)),
      unit: 'ms',
      atMost: 200,
    });
  }
  const found = [(await find({ search: RARE_WORD })).length, ripgrep(RARE_WORD, file)];
  if (found.some((count) => count !== RARE_LINES))
    throw new Error(`Found ${found.join(' and ')} of ${RARE_LINES} lines.`);
  const ours = await medianMs(() => find({ search: RARE_WORD }));
  const theirs = await medianMs(() => ripgrep(RARE_WORD, file));
  report({ name: 'search, first page: a rare word', value: ours, unit: 'ms', atMost: 200 });
  report({ name: 'the rare word with ripgrep, from the page cache', value: theirs, unit: 'ms' });
  report({ name: 'times as fast as ripgrep', value: theirs / ours, unit: '×', atLeast: 2 });
}

async function measureRate(
  engine: MeasuredEngine,
  boards: VirtualBoard[],
  rate: number,
  seconds: number,
): Promise<void> {
  const { client } = engine;
  const [firstId, before] = [await newestLineId(client), await engine.usage()];
  let written = 0;
  const taken = await secondsFor(async () => {
    written = await logAtRate(boards, rate, seconds);
    for (let tries = 0; tries < 100 && (await newestLineId(client)) < firstId + written; tries++)
      await sleep(100);
  });
  const load = ((await engine.usage()).cpuMs - before.cpuMs) / taken / 10;
  const name = `${rate} lines a second for ${seconds} s`;
  report({
    name: `${name}: lost`,
    value: written - (await countStored(client, firstId)),
    unit: 'lines',
    atMost: 0,
  });
  report({ name: `${name}: all stored after`, value: taken, unit: 's', atMost: seconds + 2 });
  report({ name: `${name}: engine`, value: load, unit: '% core' });
}

/** From the click until the frame after the graph has the month's marks. */
async function measureGraph(page: Page, boardId: string): Promise<void> {
  await page.getByRole('searchbox').first().fill(boardId.slice(-6));
  await page.locator(`#board-${boardId}`).click();
  await page.getByRole('tab', { name: 'Heap' }).click();
  await page.locator('.charts canvas').first().waitFor();
  const value = await page.evaluate<number>(`(async () => {
    const start = performance.now();
    [...document.querySelectorAll('button')].find((button) => button.innerText === '30 days').click();
    while (!document.querySelector('.legend .crashes')) await new Promise(requestAnimationFrame);
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - start;
  })()`);
  report({ name: '30-day graph, from the click until drawn', value, unit: 'ms', atMost: 200 });
  await page.getByRole('searchbox').first().fill('');
}

/** Chromium's Event Timing gives each interaction's time to the next paint, but none under 16 ms. */
async function measureInteractions(page: Page, during: Promise<void>): Promise<void> {
  await page.evaluate(`{
    const seen = (window.seen = { tasks: [], interactions: {} });
    new PerformanceObserver((list) => seen.tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: 'longtask' });
    new PerformanceObserver((list) => list.getEntries().forEach(({ interactionId: id, duration }) => {
      if (id) seen.interactions[id] = Math.max(duration, seen.interactions[id] ?? 0);
    })).observe({ type: 'event', durationThreshold: 16 });
  }`);
  const click = (selector: string) => () => page.locator(selector).first().click();
  const press = (key: string) => () => page.keyboard.press(key);
  const steps = [
    ...['1 hour', '24 hours', '5 min'].map((range) => click(`.segments button:text-is("${range}")`)),
    click('[role=tab]:has-text("Logs")'),
    () => goTo(page, 'Logs'),
    click('[aria-label="Search logs"]'),
    ...['w', 'i', 'f', 'i', 'Escape'].map(press),
    ...['Alerts', 'Crashes', 'Fleet'].map((name) => () => goTo(page, name)),
    click('[role=tab]:has-text("Heap")'),
  ];
  let count = 0;
  const until = { isOver: false };
  void during.finally(() => (until.isOver = true));
  while (!until.isOver) {
    for (const step of steps) await step().then(() => sleep(100, count++));
  }
  const seen = await page.evaluate<{ tasks: number[]; interactions: Record<string, number> }>('window.seen');
  const slow = Object.values(seen.interactions);
  const all = [...slow, ...Array<number>(Math.max(0, count - slow.length)).fill(16)];
  report({
    name: `95% of ${all.length} interactions meanwhile, within`,
    value: percentile(all, 0.95),
    unit: 'ms',
    atMost: 50,
  });
  report({
    name: 'longest main-thread task meanwhile (0: none over 50 ms)',
    value: Math.max(0, ...seen.tasks),
    unit: 'ms',
    atMost: 100,
  });
}

async function measure(count: number, burstSeconds: number): Promise<void> {
  const lineCount = 5000 * count;
  console.log(`  — ${count} boards, ${lineCount} lines stored`);
  const data = scratchFolder();
  const fleet = await startVirtualFleet({ count, light: true, pairable: true, mdns: false });
  const boardIds = fleet.boards.map(({ id }) => id);
  const file = writeHistory(data, boardIds, lineCount, 0.03 * count);
  const engine = await startMeasuredEngine(data);
  await adoptAll(engine.client, fleet.boards);
  for (const boardId of boardIds) await engine.client.call('files.sync', { boardId });

  await measureSearch(engine.client, boardIds[0] ?? '', file);
  const { app, page } = await openWindow(data);
  await measureGraph(page, boardIds[0] ?? '');
  await measureInteractions(page, measureRate(engine, fleet.boards, 2 * count, SUSTAINED_SECONDS));
  await goTo(page, 'Logs');
  await measureRate(engine, fleet.boards, 20 * count, burstSeconds);
  await app.close();
  await engine.stop();
  await fleet.close();
}

await measure(100, 10);
await measure(1000, 30);
