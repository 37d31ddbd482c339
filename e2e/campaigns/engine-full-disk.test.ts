import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { followRollout } from '../../app/api/follow-rollout.ts';
import { startModel } from '../stand-ins/model.ts';
import { startBoard } from '../support/board.ts';
import { base64 } from '../support/engine.ts';
import { addImage } from '../support/rollout.ts';
import { mountSmallDisk } from '../support/small-disk.ts';
import { audit, inspect } from './engine-audit.ts';
import { adopt, runCommand, startEngineProcess, untilOnline } from '../support/engine-process.ts';
import { startTripwire } from './tripwire.ts';

const FULL = /The disk that holds .* is full.*Free at least/;
const isFull = { code: 'disk-full', message: expect.stringMatching(FULL) };

test('on a full disk each write is refused with the cause, and all is caught up once there is room', async () => {
  const disk = await mountSmallDisk();
  const answer = Promise.withResolvers();
  const model = await startModel(() => answer.promise);
  const [board, newcomer] = await Promise.all([
    startBoard({ light: true, files: { 'memory/MEMORY.md': 'Kept.' } }),
    startBoard({ light: true, pairable: false }),
  ]);
  const boardId = board.id;
  const { app, child } = await startEngineProcess(disk);
  const faults = [];
  app.on('storage.changed', (fault) => faults.push(fault));
  await adopt(app, board);
  await app.call('settings.set', { boardId, values: { 'llm.baseUrl': model.url } });
  await app.call('files.sync', { boardId });
  const turn = app.call('chat.send', { boardId, text: 'Hello' });
  await expect.poll(() => model.requests).toHaveLength(1);

  disk.fill();
  board.log('I', 'pump', 'The first that does not fit');
  await expect.poll(() => faults).toEqual([isFull]);
  board.log('I', 'pump', 'The second');
  answer.resolve({ text: 'Paid for' });
  expect(await turn).toMatchObject({ state: 'done', reply: 'Paid for' });
  newcomer.pressBoot();
  for (const write of [
    () => app.call('files.write', { boardId, path: 'new.md', data: base64('New') }),
    () => app.call('fleet.rename', { boardId, name: 'renamed' }),
    () => app.call('chat.send', { boardId, text: 'Again' }),
    () => addImage(app, { version: '1.1.0' }),
    () => adopt(app, newcomer),
  ]) {
    await expect(write()).rejects.toMatchObject(isFull);
  }
  expect(readdirSync(join(disk.seenFromHere, 'images'))).toEqual([]);
  expect(await app.call('files.read', { boardId, path: 'memory/MEMORY.md' })).toMatchObject({
    data: base64('Kept.'),
  });
  const listed = await runCommand(disk, '--json', 'list', '--wait', '0');
  expect(listed).toMatchObject({ status: 0, stderr: expect.stringMatching(FULL) });
  expect(JSON.parse(listed.stdout)).toContainEqual(
    expect.objectContaining({ name: `mimi-${boardId.slice(-6)}`, status: 'online' }),
  );

  disk.free();
  await expect.poll(() => faults).toEqual([isFull, null]);
  const pumpLines = () => app.call('logs.query', { boardIds: [boardId], tag: 'pump', limit: 1000 });
  await expect
    .poll(pumpLines)
    .toMatchObject([{ text: 'The first that does not fit', lostBefore: 0 }, { text: 'The second' }]);
  const stored = (sql: string) => inspect(disk.seenFromHere, (db) => db.prepare(sql).pluck().all());
  await expect.poll(() => stored('SELECT content FROM messages')).toEqual(['Hello', 'Paid for']);
  expect(stored('SELECT state FROM turns')).toEqual(['done']);
  newcomer.pressBoot();
  expect(await adopt(app, newcomer)).toMatchObject({ status: 'online' });

  // More than the board's ring holds: what it no longer has is counted.
  disk.fill();
  await expect
    .poll(() =>
      app
        .call('files.write', { boardId, path: 'big.md', data: base64('x'.repeat(50_000)) })
        .catch((error) => error),
    )
    .toMatchObject(isFull);
  for (let line = 0; line < 400; line++) board.log('I', 'pump', `Line ${line}`);
  disk.free();
  await expect.poll(async () => (await pumpLines()).at(-1).text).toBe('Line 399');
  const [, , first, ...rest] = await pumpLines();
  expect(first.lostBefore).toBeGreaterThanOrEqual(399 - rest.length);
  expect(child.exitCode).toBeNull();
  expect(audit(disk.seenFromHere)).toEqual([]);
});

test('an update waits for room before it restarts a board, and blames neither board nor image', async () => {
  const disk = await mountSmallDisk();
  const board = await startBoard({ light: true, version: '1.0.0' });
  const wire = await startTripwire(board);
  const { app } = await startEngineProcess(disk);
  await app.call('fleet.addAddress', { address: wire.address });
  await app.call('fleet.adopt', { boardId: board.id });
  await app.call('files.sync', { boardId: board.id });
  const sha256 = await addImage(app, { version: '1.1.0' });
  const sending = wire.stopAt(3);
  const { id } = await app.call('rollouts.start', { sha256, boardIds: [board.id], watchSeconds: 0 });
  await sending;
  disk.fill();
  wire.release();
  await expect.poll(() => app.call('storage.fault', {})).toEqual(isFull);
  await expect
    .poll(() => app.call('rollouts.get', { id }))
    .toMatchObject({ boards: [{ phase: 'verifying' }] });
  expect(board.counters.boots).toBe(1);

  disk.free();
  expect(await followRollout(app, id)).toMatchObject({ state: 'finished', boards: [{ result: 'updated' }] });
});

test('an engine that cannot start on a full or read-only disk says which, and starts when that is put right', async () => {
  const disk = await mountSmallDisk();
  const board = await startBoard({ light: true });
  const first = await startEngineProcess(disk);
  await adopt(first.app, board);
  await first.leave();

  disk.fill();
  expect(await runCommand(disk, 'list')).toMatchObject({ status: 1, stderr: expect.stringMatching(FULL) });
  disk.free();
  disk.remount('ro');
  expect(await runCommand(disk, 'list')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/read-only file system.*choose another folder with --data/),
  });
  disk.remount('rw');
  expect(await untilOnline((await startEngineProcess(disk)).app)).toMatchObject([{ status: 'online' }]);
});
