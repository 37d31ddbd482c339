import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { cpSync, globSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startModel } from '../stand-ins/model.ts';
import { connect, pair } from '../support/board-client.ts';
import { startBoard } from '../support/board.ts';
import { addImage } from '../support/rollout.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { Acknowledged, audit, inspect } from './engine-audit.ts';
import { adopt, startEngineProcess, untilOnline } from '../support/engine-process.ts';
import { type Work, WORKS } from './engine-work.ts';
import { rounds, SEED } from './size.ts';
import { startTripwire } from './tripwire.ts';

const KILLS = rounds(15, 200);
const KINDS = Object.keys(WORKS);
/** A packet of the work, and how long after it. A plan that misses its work is checked too, but not counted. */
const PLANS = await fc.sample(fc.noBias(fc.record({ point: fc.nat(999), microseconds: fc.nat(3000) })), {
  seed: SEED,
  numRuns: 4 * KILLS,
});

/** Finer than a timer. */
const pause = (microseconds: number) =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, microseconds / 1000);
const unlessKilled = (error) => expect(error).toMatchObject({ code: 'engine-gone' });

async function startBench() {
  const dataFolder = tempFolder();
  const model = await startModel(({ userText }) => ({ text: `${userText} ${'And so on. '.repeat(20)}` }));
  const board = await startBoard({ light: true });
  const wire = await startTripwire(board);
  const { credential } = await pair(board);
  const engine = await startEngineProcess({ dataFolder });
  await engine.app.call('fleet.addAddress', { address: wire.address });
  await engine.app.call('fleet.adopt', { boardId: board.id });
  await engine.app.call('settings.set', { boardId: board.id, values: { 'llm.baseUrl': model.url } });
  const other = () => connect(board, credential);
  return { dataFolder, engine, wire, board, model, other, acknowledged: new Acknowledged() };
}

test(
  `${KILLS} kills during sync, chat and updates lose nothing acknowledged, and the next engine finishes`,
  { timeout: 3_600_000 },
  async () => {
    const bench = await startBench();
    const { dataFolder, wire, board, acknowledged } = bench;
    let { engine } = bench;
    let round = 0;
    let names = 0;

    const packets = {};
    for (const kind of KINDS) {
      const work: Work = await WORKS[kind](engine.app, bench, round++);
      const before = wire.packets;
      await work.run();
      packets[kind] = wire.packets - before;
      await work.finished(engine.app);
    }

    const landed: Record<string, number> = {};
    let [inside, kills] = [0, 0];
    for (const { point, microseconds } of PLANS) {
      if (inside === KILLS) break;
      const kind = KINDS[inside % KINDS.length];
      const { app } = engine;
      await app.call('app.watch', { boardIds: [board.id] });
      app.on('logs.added', ({ entries }) => entries.forEach((entry) => acknowledged.logLine(entry)));
      app.on('chat.turn', ({ turn }) => acknowledged.turn(turn, false));
      const work: Work = await WORKS[kind](app, bench, round++);

      // Small commits all the while, so that kills land within those too.
      const naming = (async () => {
        for (;;) {
          await app.call('fleet.rename', { boardId: board.id, name: `n${++names}` });
          acknowledged.name(names);
        }
      })().catch(unlessKilled);
      const tripped = wire.stopAt(1 + Math.floor((point / 1000) * packets[kind]));
      const running = work.run().catch(unlessKilled);
      await Promise.race([tripped, running]);
      wire.release();
      pause(microseconds);
      await engine.kill();
      await Promise.all([running, naming]);
      kills++;

      expect(audit(dataFolder, acknowledged), `kill ${kills}, in ${kind}`).toEqual([]);
      const stage = inspect(dataFolder, work.stage);
      if (stage) {
        landed[`${kind}: ${stage}`] = (landed[`${kind}: ${stage}`] ?? 0) + 1;
        inside++;
      }
      engine = await startEngineProcess({ dataFolder });
      expect(await engine.app.call('storage.loss', { audience: 'cli' }), 'a false alarm').toBeNull();
      await work.finished(engine.app);
      await untilOnline(engine.app);
    }

    console.log(
      `Seed ${SEED}: ${kills} kills, ${acknowledged.facts.size} acknowledged facts. Inside the work:`,
      landed,
    );
    expect(inside).toBe(KILLS);
    expect(board.counters.crashes).toBe(0);
  },
);

test('a kill halfway through the key, an image or a backup leaves none that is taken for whole', async () => {
  const dataFolder = tempFolder();
  const board = await startBoard({ light: true, files: { 'memory/MEMORY.md': 'Kept.' } });
  const drafts = () => globSync('**/*-draft', { cwd: dataFolder });
  const backUp = (app) => app.call('flash.backup', { port: board.serial });
  const cuts = [
    { folder: '', nth: 1, write: (app) => adopt(app, board) },
    { folder: 'images', nth: 1, write: (app) => addImage(app, { version: '3.0.0' }) },
    // The flash, and then what lists it.
    { folder: 'backups', nth: 1, write: backUp },
    { folder: 'backups', nth: 2, write: backUp },
  ];
  const NODE_OPTIONS = `--import ${new URL('engine-cut-write.ts', import.meta.url)}`;

  for (const { folder, nth, write } of cuts) {
    const env = { NODE_OPTIONS, CUT_FOLDER: join(dataFolder, folder), CUT_WRITE: String(nth) };
    const doomed = await startEngineProcess({ dataFolder, env });
    await expect(write(doomed.app)).rejects.toMatchObject({ code: 'engine-gone' });
    await doomed.kill();
    expect(drafts()).toHaveLength(1);
    expect(audit(dataFolder)).toEqual([]);

    const next = await startEngineProcess({ dataFolder });
    expect(drafts()).toEqual([]);
    if (write !== backUp) await write(next.app);
    expect(await next.app.call('flash.backups', { boardId: board.id })).toEqual([]);
    await next.leave();
  }
  const { app } = await startEngineProcess({ dataFolder });
  expect(await backUp(app)).toMatchObject({ result: 'good' });
});

test('the audit finds each kind of harm', async () => {
  const bench = await startBench();
  const { dataFolder, engine, acknowledged } = bench;
  for (const prepare of Object.values(WORKS)) await (await prepare(engine.app, bench, 0)).run();
  await engine.kill();
  expect(audit(dataFolder, acknowledged)).toEqual([]);

  const sql = (text: string) => (folder: string) =>
    new Sqlite(join(folder, 'fleet.db')).unsafeMode().exec(`PRAGMA foreign_keys = OFF; ${text}`).close();
  const harms: Record<string, (folder: string) => unknown> = {
    lost: (folder) =>
      truncateSync(join(folder, 'fleet.db-wal'), statSync(join(folder, 'fleet.db-wal')).size >> 1),
    integrity: sql(`PRAGMA writable_schema = ON; DELETE FROM sqlite_schema WHERE name = 'turns_by_board'`),
    'foreign keys': sql('DELETE FROM boards'),
    'full-text indexes': sql('DELETE FROM file_index_data WHERE id > 10'),
    unindexed: sql('DELETE FROM file_index WHERE rowid = (SELECT max(id) FROM file_texts)'),
    contents: sql('UPDATE pieces SET bytes = zeroblob(length(bytes))'),
    images: (folder) => truncateSync(globSync(join(folder, 'images/*.bin'))[0], 5000),
  };
  for (const [name, harm] of Object.entries(harms)) {
    const copy = tempFolder();
    cpSync(dataFolder, copy, { recursive: true });
    harm(copy);
    expect(audit(copy, acknowledged)).toContainEqual(expect.stringMatching(`^${name}: `));
  }
});
