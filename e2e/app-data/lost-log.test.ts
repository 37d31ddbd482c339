import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ADVICE } from '../../app/api/advice.ts';
import { repairDatabase } from '../../app/engine/repair/repair.ts';
import { startApp } from '../support/engine.ts';
import { adoptRelayed, readText, writeText } from '../support/memory.ts';
import { tempFolder } from '../support/temp-folder.ts';

test('after lost commits, the user is told once, nothing withdrawn is sent, and no number is given twice', async () => {
  const first = await startApp();
  const { board, boardId, relay, cutOff, sync } = await adoptRelayed(first, { files: { 'a.md': 'one' } });
  await first.call('settings.get', { boardId });
  await cutOff();
  await writeText(first, boardId, 'withdrawn.md', 'No');
  await writeText(first, boardId, 'sent.md', 'Yes');
  await first.call('settings.change', { boardIds: [boardId], values: { 'llm.model': 'withdrawn' } });
  await first.stop();
  const [database, earlier] = [join(first.dataFolder, 'fleet.db'), join(tempFolder(), 'fleet.db')];
  cpSync(database, earlier);

  const second = await first.restart();
  expect(await second.call('storage.loss', { audience: 'cli' })).toBeNull();
  await second.call('files.resolve', { boardId, path: 'withdrawn.md', keep: 'board' });
  await second.call('settings.resolve', { boardId, keep: 'board' });
  relay.isBlocked = false;
  await sync(second);
  for (const text of ['two', 'three']) await writeText(second, boardId, 'a.md', text);
  const [lost] = await second.call('files.history', { boardId, path: 'a.md' });
  await second.stop();
  // As when all since was still in the log, and that is gone.
  cpSync(earlier, database);

  const third = await second.restart();
  await expect.poll(() => readText(third, boardId, 'a.md')).toBe('three');
  await sync(third);
  expect(board.files.get('withdrawn.md')).toBeUndefined();
  const { edits } = await third.call('files.list', { boardId });
  expect(edits).toMatchObject([{ path: 'withdrawn.md', state: 'conflict', problem: ADVICE.storage.held }]);
  await expect
    .poll(() => third.call('settings.queued', {}))
    .toMatchObject([{ problem: ADVICE.storage.held }]);
  const [fetched] = await third.call('files.history', { boardId, path: 'a.md' });
  expect(fetched.version).toBeGreaterThan(lost.version);

  await third.call('files.resolve', { boardId, path: 'withdrawn.md', keep: 'mine' });
  expect(board.files.text('withdrawn.md')).toBe('No');
  const loss = await third.call('storage.loss', { audience: 'cli' });
  expect(loss.span.from).toBeLessThan(lost.seenAt);
  expect(loss.span.to).toBeGreaterThanOrEqual(lost.seenAt);
  await third.call('storage.lossTold', { audience: 'cli' });
  const fourth = await third.restart();
  expect(await fourth.call('storage.loss', { audience: 'cli' })).toBeNull();
  expect(await fourth.call('storage.loss', { audience: 'window' })).toEqual(loss);
});

/** A change waits for a board that is away, in a database that lacks the commit which withdrew it. */
async function loseWithdrawal() {
  const first = await startApp();
  const { boardId, cutOff } = await adoptRelayed(first, {});
  await cutOff();
  await first.call('settings.change', { boardIds: [boardId], values: { 'llm.model': 'withdrawn' } });
  await first.stop();
  const [database, earlier] = [join(first.dataFolder, 'fleet.db'), join(tempFolder(), 'fleet.db')];
  cpSync(database, earlier);
  const second = await first.restart();
  await second.call('settings.resolve', { boardId, keep: 'board' });
  await second.stop();
  cpSync(earlier, database);
  return { stopped: second, boardId, database };
}

const problems = async (app) => (await app.call('settings.queued', {})).map(({ problem }) => problem);

test.for([-1, 1])('the clock does not decide which settings are held: %i day off', async (days) => {
  // The store's thread, which finds the loss, keeps the true time.
  vi.setSystemTime(Date.now() + days * 86_400_000);
  onTestFinished(() => void vi.useRealTimers());
  const { stopped, boardId } = await loseWithdrawal();
  const app = await stopped.restart();
  const change = () => app.call('settings.change', { boardIds: [boardId], values: { timezone: 'UTC0' } });
  await change();
  expect(await problems(app)).toEqual([ADVICE.storage.held]);
  await app.call('settings.resolve', { boardId, keep: 'mine' });
  await change();
  expect(await problems(app)).toEqual([null]);
});

test('a loss that a repair finds is told too, and what it holds shows while the board is away', async () => {
  const { stopped, database } = await loseWithdrawal();
  writeFileSync(database, 'damage', { flag: 'r+' });
  expect(await repairDatabase(stopped.dataFolder)).toMatchObject({ hasGaps: true });
  const app = await stopped.restart();
  expect(await problems(app)).toEqual([ADVICE.storage.held]);
  expect(await app.call('storage.loss', { audience: 'cli' })).not.toBeNull();
});
