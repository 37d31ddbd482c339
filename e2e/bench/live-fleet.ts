import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { FleetClient } from '../../app/api/client.ts';
import type { LogLevel } from '../../app/api/telemetry-records.ts';
import type { VirtualBoard } from '../../app/simulator/virtual-board.ts';
import { findElectron, hasDisplay } from '../../scripts/electron-runtime.ts';
import { ROOT } from './harness.ts';

export const BOARD_ROW = '[role=rowgroup] [role=row]';
/** Each board logs this often, in turn with the others. */
const ROUND_MS = 500;
const SLICE_MS = 20;
const PAGE_LINES = 100_000;

/** The nth line of a made-up log, whose numbers vary as a real one's do. One in 200 is an error. */
export function madeUpLine(n: number): [level: LogLevel, tag: string, text: string] {
  const some = (below: number, salt: number): number =>
    (Math.imul(n + 1, 2_654_435_761 + 2 * salt * 40_503) >>> 7) % below;
  if (some(200, 1) === 0)
    return ['E', 'llm', `Request failed with status ${500 + some(4, 2)} after ${some(30_000, 3)} ms`];
  switch (some(5, 16)) {
    case 0:
      return [
        'I',
        'agent',
        `Turn ${some(0xffffff, 4).toString(16)} done in ${some(20_000, 5)} ms with ${some(9, 6)} tool calls`,
      ];
    case 1:
      return [
        'I',
        'llm',
        `Response of ${some(60_000, 7)} bytes, ${some(4000, 8)} tokens in and ${some(900, 9)} out`,
      ];
    case 2:
      return [
        'I',
        'wifi',
        `Connected to channel ${1 + some(11, 10)}, rssi -${40 + some(50, 11)}, beacon interval 102400 us`,
      ];
    case 3:
      return ['I', 'tools', `Wrote ${some(9000, 12)} bytes to memory/2026-03-${10 + some(19, 13)}.md`];
    default:
      return ['I', 'telegram', `Polled update ${100_000 + some(900_000, 14)}, queue depth ${some(8, 15)}`];
  }
}

type Place = Pick<VirtualBoard, 'host' | 'port'>;

export async function adoptAll(client: FleetClient, boards: Place[]): Promise<void> {
  const adopt = async ({ host, port }: Place): Promise<unknown> => {
    const { id } = await client.call('fleet.addAddress', { address: `${host}:${port}` });
    return client.call('fleet.adopt', { boardId: id });
  };
  // A busy machine can miss a handshake's deadline.
  const persist = (board: Place, tries: number): Promise<unknown> =>
    tries > 1 ? adopt(board).catch(() => persist(board, tries - 1)) : adopt(board);
  await new PQueue({ concurrency: 8 }).addAll(boards.map((board) => () => persist(board, 5)));
}

/** Has the boards log at this rate between them. Gives how many lines they wrote. */
export async function logAtRate(
  boards: VirtualBoard[],
  linesPerSecond: number,
  seconds: number,
): Promise<number> {
  const perTurn = Math.ceil((linesPerSecond * ROUND_MS) / 1000 / boards.length);
  const total = linesPerSecond * seconds;
  const start = performance.now();
  let written = 0;
  for (let turn = 0; written < total; await sleep(SLICE_MS)) {
    // After a stall it catches up by at most a round at a time, so that the boards get to send.
    const due = Math.min(
      total,
      ((performance.now() - start) / 1000) * linesPerSecond,
      written + perTurn * boards.length,
    );
    for (; written < due; turn++) {
      for (let line = 0; line < perTurn; line++) boards[turn % boards.length]?.log(...madeUpLine(written++));
    }
  }
  return written;
}

export async function newestLineId(client: FleetClient): Promise<number> {
  return (await client.call('logs.query', { limit: 1 }))[0]?.id ?? 0;
}

/** Reads back the made-up lines that were stored after this one. */
export async function countStored(client: FleetClient, afterId: number): Promise<number> {
  const lines = await client.call('logs.query', { afterId, first: true, limit: PAGE_LINES });
  const madeUp = lines.filter(({ tag }) =>
    ['agent', 'llm', 'wifi', 'tools', 'telegram'].includes(tag),
  ).length;
  return madeUp + (lines.length === PAGE_LINES ? await countStored(client, lines.at(-1)?.id ?? 0) : 0);
}

/** Resolves once the fleet's rows are drawn. */
export async function openWindow(dataFolder: string): Promise<{ app: ElectronApplication; page: Page }> {
  const executablePath = findElectron();
  if (!executablePath || !hasDisplay()) throw new Error("The window needs a display and Electron's runtime.");
  const app = await _electron.launch({
    executablePath,
    args: [ROOT, `--data=${dataFolder}`],
    locale: 'en-US',
  });
  const page = await app.firstWindow();
  page.setDefaultTimeout(120_000);
  await page.waitForURL(/index/, { waitUntil: 'commit' });
  // Looked for in each frame, as Playwright's own waits back off to half a second.
  await page.evaluate(`(async () => {
    while (!document.querySelector('${BOARD_ROW}')) await new Promise(requestAnimationFrame);
    await new Promise((painted) => setTimeout(painted));
  })()`);
  return { app, page };
}

export function goTo(page: Page, name: string): Promise<void> {
  return page.locator('nav button', { hasText: name }).click();
}
