import { expect, onTestFinished, test, vi } from 'vitest';
import { joinHistory } from '../../app/engine/chat/history.ts';
import { openStore } from '../../app/engine/store/store.ts';
import { startPaired } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';

const YEAR_MS = 365 * 86_400_000;

test('the backup made last is the newest, also after the clock has been set back', async () => {
  const { app, board, boardId } = await startPaired();
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const first = await app.call('flash.backup', { port: board.serial });
  vi.setSystemTime(Date.now() - YEAR_MS);
  const second = await app.call('flash.backup', { port: board.serial });
  expect(await app.call('flash.backups', { boardId })).toMatchObject([
    { id: second.backupId },
    { id: first.backupId },
  ]);
});

test('crashes that now seem to lie ahead are no crash loop', async () => {
  const { store, close } = await openStore(tempFolder());
  onTestFinished(close);
  const common = { boardId: 'a', at: YEAR_MS, reason: 'crash', version: '1', bundleHash: null };
  for (const bootId of ['1', '2', '3']) {
    const boot = { ...common, bootId, imageSha256: '', rolledBackSha256: null };
    await store.crashes.addBoot(boot, { ...common, summary: '', stack: '', signature: '', lastLines: [] });
  }
  expect(await store.crashes.repeating(0, YEAR_MS, 3)).toEqual(['a']);
  expect(await store.crashes.repeating(0, 1000, 3)).toEqual([]);
});

test('a message on its way stands below one that was sent while the clock was ahead', () => {
  const turns = [
    { id: 'ahead', at: YEAR_MS },
    { id: 'back', at: 1 },
  ];
  const items = joinHistory([{ role: 'user', content: '', ts: 0, turn: 'ahead' }], turns);
  expect(items.map(({ turn }) => turn.id)).toEqual(['ahead', 'back']);
});
