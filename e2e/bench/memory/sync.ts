import Sqlite from 'better-sqlite3';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { dial } from '../../../app/engine/drivers/managed/dial.ts';
import { startVirtualBoard } from '../../../app/simulator/board.ts';
import { MAX_CHUNK_BYTES } from '../../../firmware/protocol/constants.ts';
import { bundleScript } from '../../../scripts/firmware-bundle.ts';
import { startRelay } from '../../support/relay.ts';
import { scratchFolder, secondsFor, startMeasuredEngine, until } from '../harness.ts';
import type { Figure } from '../report.ts';

const SESSION = 'sessions/tg_1.jsonl';
const APPENDS = 100;

const bundle = await bundleScript('e2e/bench/memory/firmware.ts');
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const session = (lines: number) =>
  Array.from(
    { length: lines },
    (_, ts) => `${JSON.stringify({ role: 'user', content: 'word '.repeat(30), ts })}\n`,
  ).join('');

async function startRig(files: Record<string, string>) {
  const dataFolder = scratchFolder();
  const board = await startVirtualBoard({ pairable: true, paced: true, bundle, files });
  const [relay, engine] = await Promise.all([startRelay(board), startMeasuredEngine(dataFolder)]);
  const { client } = engine;
  const boardId = board.id;
  await client.call('fleet.addAddress', { address: `${relay.host}:${relay.port}` });
  await client.call('fleet.adopt', { boardId });
  await client.call('app.watch', { boardIds: [boardId] });
  await client.call('files.sync', { boardId });
  const close = () => engine.stop().then(() => Promise.all([relay.close(), board.close()]));
  return { board, boardId, relay, client, dataFolder, close };
}

export async function measureAppends(): Promise<Figure[]> {
  const { board, relay, client, dataFolder, close } = await startRig({ [SESSION]: session(5600) });
  const db = new Sqlite(join(dataFolder, 'fleet.db'), { readonly: true });
  const usedBytes = () => db.prepare('SELECT sum(pgsize) FROM dbstat').pluck().get() as number;
  let shown = 0;
  client.on('files.changed', ({ paths }) => (shown += Number(paths.includes(SESSION))));
  const [sizeBefore, bytesBefore] = [usedBytes(), relay.bytes];
  const waits: number[] = [];
  for (let count = 1; count <= APPENDS; count++) {
    board.pressBoot();
    waits.push(await secondsFor(() => until(() => shown === count)));
  }
  const [growth, sent] = [usedBytes() - sizeBefore, relay.bytes - bytesBefore];
  db.close();
  await close();
  return [
    {
      name: `a change shows in the app, worst of ${APPENDS}`,
      value: Math.max(...waits),
      unit: 's',
      atMost: 1,
      simulated: true,
    },
    {
      name: 'a line appended to a 1 MB session: on the wire, with TLS',
      value: sent / APPENDS,
      unit: 'bytes',
      atMost: 1024,
    },
    {
      name: 'a line appended to a 1 MB session: database growth',
      value: growth / APPENDS,
      unit: 'bytes',
      atMost: 4096,
    },
  ];
}

export async function measureDay(): Promise<Figure[]> {
  const files = Object.fromEntries([
    ...Array.from({ length: 296 }, (_, day) => [
      `memory/day-${day}.md`,
      `Day ${day}\n${'A note. '.repeat(250)}`,
    ]),
    ...[1, 2, 3].map((chat) => [`sessions/tg_${chat}.jsonl`, session(600)]),
    ['memory/MEMORY.md', '- A fact.\n'.repeat(400)],
  ]);
  const { board, boardId, relay, client, close } = await startRig(files);

  // The median leaves out the samples that a heartbeat fell into.
  const costs: number[] = [];
  for (let count = 0; count < 9; count++) {
    const before = relay.bytes;
    await client.call('files.sync', { boardId });
    costs.push(relay.bytes - before);
  }

  const status = async () => (await client.call('fleet.list', {}))[0]?.status;
  relay.isBlocked = true;
  relay.drop();
  await until(async () => (await status()) !== 'online');
  // The baseline reads every byte, eight requests at a time, and is spared the listing and the hashes.
  const { connection } = await dial(`${board.host}:${board.port}`, new AbortController().signal);
  await connection.call('pair', { name: 'baseline' });
  board.pressBoot();
  await sleep(100);
  await connection.call('heap', {});
  const reads = board.files
    .list()
    .filter(({ path }) => !path.startsWith('.~'))
    .flatMap(({ path, size }) =>
      Array.from(
        { length: Math.ceil(size / MAX_CHUNK_BYTES) },
        (_, index) => () =>
          connection.fetch('files.read', { path, offset: index * MAX_CHUNK_BYTES, length: MAX_CHUNK_BYTES }),
      ),
    );
  const full = await secondsFor(() => new PQueue({ concurrency: 8 }).addAll(reads));
  connection.close();

  relay.isBlocked = false;
  await until(async () => (await status()) === 'online');
  const isLevel = async () => {
    const { files: stored } = await client.call('files.list', { boardId });
    return stored.length === 301 && stored.every(({ path, size }) => board.files.get(path)?.length === size);
  };
  const day = await secondsFor(() => until(isLevel));
  await close();
  return [
    {
      name: 'an unchanged board of 300 files: on the wire, with TLS',
      value: median(costs),
      unit: 'bytes',
      atMost: 1024,
    },
    { name: "a day's changes (60 messages, 2 files written)", value: day, unit: 's', simulated: true },
    { name: 'a full download', value: full, unit: 's', simulated: true },
    {
      name: "a day's changes against a full download",
      value: full / day,
      unit: '×',
      atLeast: 10,
      simulated: true,
    },
  ];
}
