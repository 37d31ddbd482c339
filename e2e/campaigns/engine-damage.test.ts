import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DRAFT } from '../../app/engine/disk.ts';
import { repairDatabase } from '../../app/engine/repair/repair.ts';
import { openStore } from '../../app/engine/store/store.ts';
import { startModel } from '../stand-ins/model.ts';
import { startBoard } from '../support/board.ts';
import { base64, startApp } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { audit, inspect } from './engine-audit.ts';
import { adopt, runCommand, startEngineProcess, untilOnline } from '../support/engine-process.ts';
import { rounds, SEED } from './size.ts';

const PAGE = 4096;
const [DB, WAL] = ['fleet.db', 'fleet.db-wal'];
const DAMAGED = /fleet\.db(-wal)? is damaged.*Nothing has been deleted.*mimifleet data repair/;

const noise = (length: number, seed = 0) =>
  createHash('shake256', { outputLength: length }).update(String(seed)).digest();
const read = (folder: string, name: string) =>
  existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : null;
const size = (folder: string, name: string) => statSync(join(folder, name)).size;
function overwrite(folder: string, name: string, at: number, bytes: Buffer) {
  const file = read(folder, name);
  bytes.copy(file, at);
  writeFileSync(join(folder, name), file);
}
const count = (folder: string, table: string) =>
  inspect(folder, (db) => db.prepare(`SELECT count(*) FROM ${table}`).pluck().get());

/** A reader keeps all later commits in the log. */
function holdLog(folder: string) {
  const reader = new Sqlite(join(folder, DB), { readonly: true }).exec('BEGIN; SELECT * FROM boards');
  return () => void reader.close();
}

/** A paired board with a history, as a stopped engine leaves it and as a killed one does. */
async function buildHistory() {
  const model = await startModel();
  const board = await startBoard({ light: true, files: { 'memory/MEMORY.md': 'The cat is Tuanzi.' } });
  const boardId = board.id;
  const app = await startApp();
  await app.adopt(board);
  await app.call('fleet.rename', { boardId, name: 'kitchen' });
  await app.call('settings.set', { boardId, values: { 'llm.baseUrl': model.url } });
  await app.call('chat.send', { boardId, text: 'Good morning' });
  await app.stop();
  const again = await app.restart();
  await again.untilStatus(boardId, 'online');
  for (let round = 0; round < 30; round++) {
    for (let line = 0; line < 100; line++) board.log('I', 'pump', `Line ${line} of round ${round}`);
    await again.call('files.write', {
      boardId,
      path: `notes/${round % 5}.md`,
      data: base64(noise(3000, round).toString('hex')),
    });
  }
  await expect
    .poll(() => again.call('logs.query', { search: 'Line 99 of round 29', limit: 1 }))
    .toHaveLength(1);
  const copyOf = (from: string) => {
    const folder = tempFolder();
    // A running engine may rename a draft meanwhile.
    cpSync(from, folder, { recursive: true, filter: (path) => !path.endsWith(DRAFT) });
    return folder;
  };
  // Among the last commits, whatever checkpoints there have been.
  const letGo = holdLog(app.dataFolder);
  for (let round = 0; round < 10; round++)
    await again.call('fleet.tag', { boardIds: [boardId], add: [`t${round}`], remove: [] });
  const killed = copyOf(app.dataFolder);
  letGo();
  await again.stop();
  return { board, stopped: () => copyOf(app.dataFolder), killed: () => copyOf(killed) };
}

async function expectWorking(dataFolder: string, boardId: string) {
  expect(audit(dataFolder)).toEqual([]);
  const app = await startApp({ dataFolder });
  await app.untilStatus(boardId, 'online');
  await app.call('files.sync', { boardId });
  expect(await app.board(boardId)).toMatchObject({ name: 'kitchen' });
  for (const text of ['Tuanzi', 'morning']) {
    expect((await app.call('search.query', { text, limit: 9 })).hits.length, text).toBeGreaterThan(0);
  }
  await app.stop();
  expect(audit(dataFolder)).toEqual([]);
}

test('each kind of damage is named and left as it is; a repair keeps the file, the pairing and what can be read', async () => {
  const { board, stopped, killed } = await buildHistory();
  const lines = count(stopped(), 'logs');
  expect(await repairDatabase(stopped())).toEqual({ wasDamaged: false });
  expect(await repairDatabase(killed())).toEqual({ wasDamaged: false });

  const cases: [string, () => string, (folder: string) => void, leastSaved: number][] = [
    ['a bad header', stopped, (folder) => overwrite(folder, DB, 0, noise(100)), 1],
    ['a bad first page', stopped, (folder) => overwrite(folder, DB, 0, noise(PAGE)), 1],
    ['cut short', stopped, (folder) => truncateSync(join(folder, DB), size(folder, DB) - 20.5 * PAGE), 0.5],
    ['an empty file', stopped, (folder) => truncateSync(join(folder, DB)), 0],
    ['no file', stopped, (folder) => rmSync(join(folder, DB)), 0],
    ['an empty file with a log', killed, (folder) => truncateSync(join(folder, DB)), 0],
    ['a bad header in the log', killed, (folder) => overwrite(folder, WAL, 0, noise(32)), 0],
    ['a bad page in the log', killed, (folder) => overwrite(folder, WAL, 100, noise(100)), 0],
  ];
  for (const [name, start, harm, leastSaved] of cases) {
    const dataFolder = start();
    harm(dataFolder);
    const files = [DB, WAL].map((file) => read(dataFolder, file));
    const areIn = (folder: string) =>
      [DB, WAL].every((file, index) => !files[index] || files[index].equals(read(folder, file)));
    await expect(startApp({ dataFolder }), name).rejects.toMatchObject({
      code: 'database-damaged',
      message: expect.stringMatching(DAMAGED),
    });
    expect(areIn(dataFolder), name).toBe(true);

    const report = await repairDatabase(dataFolder);
    expect(report, name).toMatchObject({ wasDamaged: true, pairings: 1, hasGaps: leastSaved < 1 });
    expect(report.logLines, name).toBeGreaterThanOrEqual(leastSaved * lines);
    expect(areIn(report.keptIn), name).toBe(true);
    await expectWorking(dataFolder, board.id);
  }
});

test('a repair leaves a newer database alone, also one whose log is damaged', async () => {
  const dataFolder = tempFolder();
  new Sqlite(join(dataFolder, DB)).exec('CREATE TABLE boards (id); PRAGMA user_version = 999').close();
  writeFileSync(join(dataFolder, WAL), noise(PAGE));
  await expect(repairDatabase(dataFolder)).rejects.toThrow('newer Mimi Fleet');
  expect(existsSync(join(dataFolder, 'set-aside'))).toBe(false);
});

test('bad pages anywhere cost little more than what they held', async () => {
  const { board, stopped } = await buildHistory();
  const sound = stopped();
  const [lines, pages] = [count(sound, 'logs'), size(sound, DB) / PAGE];
  const harm = fc.record({ page: fc.integer({ min: 1, max: pages - 1 }), isZeroed: fc.boolean() });
  const plans = await fc.sample(fc.noBias(fc.array(harm, { minLength: 1, maxLength: 3 })), {
    seed: SEED,
    numRuns: rounds(4, 100),
  });
  const saved = [];
  for (const plan of plans) {
    const dataFolder = stopped();
    for (const { page, isZeroed } of plan)
      overwrite(dataFolder, DB, page * PAGE, isZeroed ? Buffer.alloc(PAGE) : noise(PAGE, page));
    await repairDatabase(dataFolder);
    saved.push(count(dataFolder, 'logs') / lines);
    await expectWorking(dataFolder, board.id);
  }
  // The rest hit the root of the table or the schema.
  const mostlySaved = saved.filter((share) => share > 0.9).length;
  console.log(`${mostlySaved} of ${plans.length} repairs saved over 90% of the log.`);
  expect(mostlySaved).toBeGreaterThanOrEqual(plans.length / 2);
});

test('a log that was deleted after a crash costs no pairing, and one command says so', async () => {
  const board = await startBoard({ light: true });
  const dataFolder = tempFolder();
  await (await startEngineProcess({ dataFolder })).leave();
  const { app, kill } = await startEngineProcess({ dataFolder });
  const letGo = holdLog(dataFolder);
  await adopt(app, board);
  await expect.poll(() => String(read(dataFolder, 'fleet.spare.json'))).toContain(board.id);
  await kill();
  letGo();
  rmSync(join(dataFolder, WAL));
  expect(count(dataFolder, 'boards')).toBe(0);
  expect(await untilOnline((await startEngineProcess({ dataFolder })).app)).toMatchObject([
    { status: 'online' },
  ]);
  const [first, second] = [
    await runCommand({ dataFolder }, 'list'),
    await runCommand({ dataFolder }, 'list'),
  ];
  expect(first).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/lost its latest changes, made from/),
  });
  expect(second.stderr).not.toContain('lost');
});

test('the start of a log, beside a database that has had all of it, is named as damage and repaired', async () => {
  const dataFolder = tempFolder();
  await (await openStore(dataFolder)).close();
  const { store, close } = await openStore(dataFolder);
  const letGo = holdLog(dataFolder);
  await store.preferences.set('first', 'commit');
  const start = read(dataFolder, WAL);
  await store.profiles.put('large', noise(10 * PAGE));
  letGo();
  await close();
  writeFileSync(join(dataFolder, WAL), start);
  const whole = read(dataFolder, DB);
  await expect(startApp({ dataFolder })).rejects.toThrow(DAMAGED);
  expect(read(dataFolder, DB).equals(whole)).toBe(true);
  expect(await repairDatabase(dataFolder)).toMatchObject({ wasDamaged: true, hasGaps: true });
  await startApp({ dataFolder });
});

test('damage that a running engine meets stops its writes, and the command repairs it', async () => {
  const { board, stopped } = await buildHistory();
  const place = { dataFolder: stopped() };
  // The end of a long value, of which SQLite itself notices nothing.
  const end = noise(3000, 29).toString('hex').slice(-100);
  for (let at; (at = read(place.dataFolder, DB).indexOf(end)) >= 0;)
    overwrite(place.dataFolder, DB, at, noise(100));
  const { app } = await startEngineProcess(place);
  const failed = { status: 1, stderr: expect.stringMatching(DAMAGED) };
  expect(await runCommand(place, 'files', 'cat', 'kitchen', 'notes/4.md')).toMatchObject({
    ...failed,
    stdout: '',
  });
  await expect(app.call('fleet.rename', { boardId: board.id, name: 'other' })).rejects.toThrow(DAMAGED);

  expect(await runCommand(place, 'data', 'repair')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/1 pairing.*set-aside/s),
  });
  expect(await runCommand(place, 'files', 'cat', 'kitchen', 'notes/4.md')).toMatchObject({
    stdout: noise(3000, 29).toString('hex'),
  });
});
