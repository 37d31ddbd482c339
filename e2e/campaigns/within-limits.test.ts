import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { DATABASE_FILE } from '../../app/engine/store/database-files.ts';
import { startBoard } from '../support/board.ts';
import { adopt, startEngineProcess } from '../support/engine-process.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { rounds } from './size.ts';

const PATIENCE = { timeout: 240_000, interval: 250 };
const line = (content: string) => `${JSON.stringify({ role: 'user', content, ts: 1_800_000_000 })}\n`;

test('a full file system comes in one sync, blames nobody, and is searched to its end', async () => {
  const files = {
    'sessions/tg_1.jsonl':
      line('请记得浇水 and some more words').repeat(rounds(6000, 60_000)) + line('lastsaid'),
    'memory/log.md': `${'- 内存不足, noted\n'.repeat(rounds(24_000, 240_000))}lastnoted\n`,
  };
  const board = await startBoard({ light: true, files });
  const { app } = await startEngineProcess({ dataFolder: tempFolder() });
  const problems: unknown[] = [];
  app.on('fleet.changed', ({ boards }) =>
    problems.push(...boards.filter(({ id, problem }) => id === board.id && problem)),
  );
  const { id: boardId } = await adopt(app, board);
  await expect
    .poll(async () => (await app.call('files.list', { boardId })).syncedAt, PATIENCE)
    .not.toBeNull();
  for (const text of ['lastsaid', 'lastnoted'])
    expect((await app.call('search.query', { text, limit: 5 })).hits).toHaveLength(1);
  expect(problems).toEqual([]);
});

test('a sync that its history has paused says so, and goes on for good once the user asks', async () => {
  const board = await startBoard({ light: true });
  const boardId = board.id;
  const place = { dataFolder: tempFolder() };
  let engine = await startEngineProcess(place);
  await adopt(engine.app, board);
  const changeWhileAway = async (path: string, meanwhile = () => {}) => {
    await engine.leave();
    meanwhile();
    board.files.put(path, 'new');
    await board.reset();
    engine = await startEngineProcess(place);
  };
  const problem = async () =>
    (await engine.app.call('fleet.list', {})).find(({ id }) => id === boardId).problem?.code;
  const paths = async () => (await engine.app.call('files.list', { boardId })).files.map(({ path }) => path);

  await changeWhileAway('a.md', () => {
    const db = new Sqlite(join(place.dataFolder, DATABASE_FILE));
    // In place of a gigabyte of versions.
    db.prepare('INSERT INTO accepted_histories VALUES (?, ?)').run(boardId, -(2 ** 30) - 1);
    db.close();
  });
  await expect.poll(problem).toBe('sync-paused');
  expect(await paths()).not.toContain('a.md');
  await engine.app.call('files.sync', { boardId });
  expect(await problem()).toBeUndefined();
  await changeWhileAway('b.md');
  await expect.poll(paths).toEqual(expect.arrayContaining(['a.md', 'b.md']));
});
