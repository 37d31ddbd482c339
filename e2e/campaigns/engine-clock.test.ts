import { globSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { followRollout } from '../../app/api/follow-rollout.ts';
import { APP_SESSION_PATH } from '../../firmware/protocol/sessions.ts';
import { startModel } from '../stand-ins/model.ts';
import { startBoard } from '../support/board.ts';
import { base64 } from '../support/engine.ts';
import { addImage } from '../support/rollout.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { inspect } from './engine-audit.ts';
import { adopt, startEngineProcess, untilOnline } from '../support/engine-process.ts';

const HOUR = 3600;
const YEAR = 365 * 24 * HOUR;

/**
 * A clock for the engine's process alone. The timers' own clock ignores the date, and stands still during sleep
 * on Linux; on Windows it runs on.
 */
function fakeClock(movesTimers: boolean) {
  const [library] = globSync('/usr/lib/*/faketime/libfaketimeMT.so.1');
  if (!library) throw new Error('This check needs the Debian package libfaketime.');
  const file = join(tempFolder(), 'offset');
  const set = (seconds: number) => {
    writeFileSync(`${file}.new`, `+${seconds}`);
    renameSync(`${file}.new`, file);
  };
  set(0);
  const env = {
    LD_PRELOAD: library,
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: '1',
    FAKETIME_DONT_FAKE_MONOTONIC: movesTimers ? '0' : '1',
    NO_FAKE_STAT: '1',
  };
  return { set, place: { dataFolder: tempFolder(), env } };
}

test('a year forward and back keeps presence going and everything in order', async () => {
  const { set, place } = fakeClock(false);
  const model = await startModel();
  const board = await startBoard({ light: true });
  const boardId = board.id;
  const { app } = await startEngineProcess(place);
  await adopt(app, board);
  await app.call('settings.set', { boardId, values: { 'llm.baseUrl': model.url } });

  const steps = { before: 0, ahead: YEAR, back: 0 };
  for (const [text, offset] of Object.entries(steps)) {
    set(offset);
    const [{ bootedAt }] = await untilOnline(app);
    expect(Math.abs((bootedAt - Date.now()) / 1000 - offset)).toBeLessThan(HOUR);
    board.log('I', 'step', text);
    await app.call('chat.send', { boardId, text });
    await app.call('files.write', { boardId, path: 'step.md', data: base64(text) });
  }

  const inOrder = Object.keys(steps);
  const logged = async () =>
    (await app.call('logs.query', { tag: 'step', limit: 9 })).map(({ text }) => text);
  await expect.poll(logged).toEqual(inOrder);
  const { items } = await app.call('chat.history', { boardId, path: APP_SESSION_PATH, limit: 9 });
  expect(items.map(({ turn }) => turn.text)).toEqual(inOrder);
  const points = (await app.call('memory.restorePoints', { boardId })).filter(
    ({ path }) => path === 'step.md',
  );
  const contentAt = async ({ at }) =>
    atob((await app.call('memory.export', { boardId, at })).find(({ path }) => path === 'step.md').data);
  expect(await Promise.all(points.map(contentAt))).toEqual(inOrder.toReversed());

  await board.close();
  await expect
    .poll(async () => (await app.call('fleet.list', {})).find(({ id }) => id === boardId).status)
    .not.toBe('online');
});

test('a year gone at a stroke deletes nothing, in a running engine or the next', async () => {
  const { set, place } = fakeClock(true);
  const board = await startBoard({ light: true });
  let engine = await startEngineProcess(place);
  await adopt(engine.app, board);
  for (let line = 0; line < 100; line++) board.log('I', 'old', `Line ${line}`);
  await expect.poll(() => engine.app.call('logs.query', { tag: 'old', limit: 200 })).toHaveLength(100);
  await engine.leave();

  // The date is wrong from the start, as after a flat clock battery. Then the timers run through to a tidying.
  const read = (sql: string) => inspect(place.dataFolder, (db) => db.prepare(sql).pluck().get());
  const tidiedAt = () => read(`SELECT value ->> 'at' FROM preferences WHERE key = 'retention.clock'`);
  const samples = read('SELECT min(at) FROM heap_samples');
  const tidy = async (offset: number) => {
    set(offset);
    await expect.poll(tidiedAt).toBeGreaterThan(Date.now() + (offset - 300) * 1000);
    return (await engine.app.call('logs.query', { tag: 'old', limit: 200 })).length;
  };
  set(YEAR);
  engine = await startEngineProcess(place);
  expect(await tidy(YEAR + 600)).toBe(100);
  expect(await tidy(YEAR + 6 * 24 * HOUR)).toBe(100);
  expect(read('SELECT min(at) FROM heap_samples')).toBe(samples);
  // After a week, it was no mistake.
  await tidy(YEAR + 8 * 24 * HOUR);
  await expect.poll(() => read('SELECT min(at) FROM heap_samples')).not.toBe(samples);
});

/** Gives the rollout's id. */
async function putOnTrial(app, board, watchSeconds: number) {
  const sha256 = await addImage(app, { version: '1.1.0' });
  const { id } = await app.call('rollouts.start', { sha256, boardIds: [board.id], watchSeconds });
  await expect
    .poll(() => app.call('rollouts.get', { id }))
    .toMatchObject({ boards: [{ phase: 'watching' }] });
  return id;
}

test.for([false, true])(
  'a night of sleep shows no dead board online, and misjudges no update (timers run on: %s)',
  async (movesTimers) => {
    const { set, place } = fakeClock(movesTimers);
    const boards = await Promise.all([1, 2, 3].map(() => startBoard({ light: true, version: '1.0.0' })));
    const [dead, onTrial, healthy] = boards;
    const { app, child } = await startEngineProcess(place);
    for (const board of boards) await adopt(app, board);
    const id = await putOnTrial(app, onTrial, 3);

    child.kill('SIGSTOP');
    // Its last words wait in the socket, and must not pass for a sign of life.
    await dead.advance(5000);
    dead.cutPower();
    const rolledBack = onTrial.nextBoot();
    await onTrial.advance(11 * 60_000);
    await rolledBack;
    set(8 * HOUR);
    const firstAnswer = app.call('fleet.list', {});
    child.kill('SIGCONT');

    expect((await firstAnswer).find((board) => board.id === dead.id).status).not.toBe('online');
    await untilOnline(app, `${healthy.id},${onTrial.id}`);
    expect(await followRollout(app, id)).toMatchObject({
      state: 'finished',
      boards: [{ result: 'updated' }],
    });
    // It was sent and tried anew, not taken on trust.
    expect(onTrial.counters.boots).toBe(4);
    expect(await app.call('alerts.list', {})).toEqual([]);
  },
);

test('a clock that jumps during a trial does not cut the watch short', async () => {
  const { set, place } = fakeClock(false);
  const board = await startBoard({ light: true, version: '1.0.0' });
  const { app } = await startEngineProcess(place);
  await adopt(app, board);
  const id = await putOnTrial(app, board, 300);
  set(YEAR);
  await untilOnline(app);
  // Nothing should happen, so there is nothing to wait for but a few of the engine's rounds.
  await sleep(1000);
  expect(
    board
      .logs()
      .map(({ text }) => text)
      .join(),
  ).not.toContain('confirmed by');
  expect(await app.call('rollouts.get', { id })).toMatchObject({ state: 'running', working: true });
});
