import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { blankRecord } from '../../../app/engine/fleet/record.ts';
import { openStore } from '../../../app/engine/store/store.ts';
import { scratchFolder, secondsFor, startMeasuredEngine } from '../harness.ts';
import { madeUpMessage, RARE } from '../made-up-messages.ts';
import type { Figure } from '../report.ts';

const BOARDS = 100;
const MESSAGES_EACH = 10_000;
const QUERIES = [
  RARE,
  'the',
  'wat',
  'water plants',
  '"water the plants"',
  'term1',
  '一',
  '一丁',
  `the ${RARE}`,
];

const boardIds = Array.from({ length: BOARDS }, (_, index) => index.toString(16).padStart(12, '0'));

/** Stores a million made-up messages and indexes them, as syncs would. */
export async function fillStore(): Promise<{ dataFolder: string; indexing: Figure }> {
  const dataFolder = scratchFolder();
  const { store, close } = await openStore(dataFolder);
  await store.boards.save(boardIds.map(blankRecord));
  for (const [board, boardId] of boardIds.entries()) {
    const lines = Array.from({ length: MESSAGES_EACH }, (_, count) => {
      const index = board * MESSAGES_EACH + count;
      return `${JSON.stringify({ role: 'user', content: madeUpMessage(index), ts: 1_800_000_000 + index })}\n`;
    });
    await store.files.put(
      boardId,
      [{ path: 'sessions/tg_1.jsonl', data: Buffer.from(lines.join('')) }],
      'import',
    );
  }
  const value = await secondsFor(async () => {
    while (await store.search.indexSome());
  });
  await close();
  return { dataFolder, indexing: { name: 'indexing 1,000,000 messages', value, unit: 's' } };
}

export async function measureSearch(dataFolder: string): Promise<Figure[]> {
  const { client, stop } = await startMeasuredEngine(dataFolder);
  const search = (text: string) => client.call('search.query', { text, limit: 50 });
  const figures: Figure[] = [];
  for (const text of QUERIES) {
    const value = 1000 * (await secondsFor(() => search(text)));
    figures.push({ name: `first page of 1,000,000 messages: ${text}`, value, unit: 'ms', atMost: 100 });
  }

  const exported = scratchFolder();
  for (const boardId of boardIds) {
    for (const { name, data } of await client.call('memory.export', { boardId })) {
      const path = join(exported, boardId, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, Buffer.from(data, 'base64'));
    }
  }
  const ripgrep = async () =>
    execFileSync('rg', ['--fixed-strings', RARE, exported]).toString().trim().split('\n');
  const counts = [(await ripgrep()).length, (await search(RARE)).hits.length];
  if (counts[0] !== counts[1]) throw new Error(`ripgrep and search found ${counts.join(' and ')} messages.`);
  const bestOfFive = async (work: () => Promise<unknown>) => {
    const times: number[] = [];
    while (times.length < 5) times.push(1000 * (await secondsFor(work)));
    return Math.min(...times);
  };
  const [theirs, ours] = [await bestOfFive(ripgrep), await bestOfFive(() => search(RARE))];
  await stop();
  return [
    ...figures,
    { name: 'a rare word: ripgrep in the exported files, best of 5', value: theirs, unit: 'ms' },
    { name: 'a rare word: a running engine, best of 5', value: ours, unit: 'ms' },
    { name: 'a rare word: against ripgrep', value: theirs / ours, unit: '×', atLeast: 2 },
  ];
}
