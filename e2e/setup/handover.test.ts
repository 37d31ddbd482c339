import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pair } from '../support/board-client.ts';
import { base64, startPaired } from '../support/engine.ts';
import { addImage, rollOut, standings } from '../support/rollout.ts';

const files = { 'memory/MEMORY.md': 'The safe opens with 4711.' };

test('a revoked computer is dropped, and a forgotten board comes back with its name and history', async () => {
  const { app: first, board, boardId } = await startPaired({ files });
  const other = await pair(board);
  const pairings = await first.call('pairings.list', { boardId });
  expect(pairings.map(({ thisComputer }) => thisComputer)).toEqual([true, false]);
  await first.call('pairings.revoke', { boardId, id: pairings[1].id });
  await other.closed;

  await first.call('fleet.rename', { boardId, name: 'kitchen' });
  await first.call('files.sync', { boardId });
  expect(await first.call('fleet.forget', { boardId, erase: false })).toEqual({ stillPaired: false });
  expect(board.settings.get('mimi_state', 'pairings')).toBe('[]');
  const app = await first.restart();
  expect(await app.call('fleet.list', {})).toEqual([]);
  expect(await app.call('fleet.archive', {})).toMatchObject([{ id: boardId, name: 'kitchen' }]);
  expect(await app.adopt(board)).toMatchObject({ name: 'kitchen', status: 'online' });
  expect(await app.call('files.history', { boardId, path: 'memory/MEMORY.md' })).toHaveLength(1);

  await app.call('fleet.forget', { boardId, erase: true });
  expect(await app.call('search.query', { text: '4711', limit: 5 })).toMatchObject({ hits: [] });
  expect(await (await app.restart()).call('fleet.archive', {})).toEqual([]);
});

test("a reset erases the board, archives its record, and leaves the next owner none of the last one's", async () => {
  const { app, board, boardId } = await startPaired({ files });
  await app.call('profiles.save', { name: 'p', settings: { 'llm.apiKey': 'sk-last-owner' } });
  await app.call('profiles.apply', { name: 'p', boardIds: [boardId] });
  await app.call('gpio.set', { boardId, pin: 4, level: 1 });
  const [{ archive }] = await Promise.all([app.call('fleet.reset', { boardId }), board.nextBoot()]);
  expect(board.settings.list().filter(({ value }) => /sk-last-owner|sha256/.test(value))).toEqual([]);
  expect(board.files.text('memory/MEMORY.md')).not.toContain('4711');
  expect(board.pins.read(4).mode).toBe('unset');
  expect(await app.call('files.read', { boardId: archive.id, path: 'memory/MEMORY.md' })).toMatchObject({
    data: base64(files['memory/MEMORY.md']),
  });

  await app.adopt(board);
  await app.call('files.sync', { boardId });
  expect(await app.call('files.history', { boardId, path: 'memory/MEMORY.md' })).toHaveLength(1);
  expect(await app.call('profiles.list', {})).toMatchObject([{ boardIds: [] }]);
});

test('what was queued for a board does not outlive its leaving', async () => {
  const { app: first, board, boardId } = await startPaired({ files });
  await first.call('files.sync', { boardId });
  board.cutPower();
  const app = await first.restart();
  await app.call('settings.change', { boardIds: [boardId], values: { 'llm.model': 'late' } });
  await app.call('files.write', { boardId, path: 'late.md', data: base64('late') });
  expect(await app.call('fleet.forget', { boardId, erase: false })).toEqual({ stillPaired: true });
  expect(await app.call('settings.queued', {})).toEqual([]);
  expect(await app.call('files.list', { boardId })).toMatchObject({ edits: [] });
});

test.each(['forget', 'reset'])('a queued rollout does not follow a board through %s', async (way) => {
  const { app: first, board, boardId } = await startPaired({ light: true });
  const from = ((new Date().getHours() + 2) % 24) * 60;
  const sha256 = await addImage(first, { version: '9.0.0' });
  const held = await rollOut(first, { sha256, boardIds: [boardId], hours: { from, to: from + 30 } });
  expect(standings(held)).toEqual(['queued']);
  if (way === 'forget') await first.call('fleet.forget', { boardId, erase: false });
  else await Promise.all([first.call('fleet.reset', { boardId }), board.nextBoot()]);
  const finished = { state: 'finished', boards: [{ result: 'halted', reason: 'The board was forgotten.' }] };
  await expect.poll(() => first.call('rollouts.get', { id: held.id })).toMatchObject(finished);
  await first.adopt(board);
  const app = await first.restart();
  expect(await app.call('rollouts.get', { id: held.id })).toMatchObject(finished);
});

test("USB backups, which hold the last owner's keys, go with the archived record", async () => {
  const { app, board, boardId } = await startPaired({ files });
  await app.call('settings.set', { boardId, values: { 'llm.apiKey': 'sk-last-owner' } });
  await app.call('flash.backup', { port: board.serial });
  await expect.poll(() => app.call('settings.get', { boardId })).toBeDefined();
  const [{ archive }] = await Promise.all([app.call('fleet.reset', { boardId }), board.nextBoot()]);
  await expect(app.call('flash.restore', { port: board.serial, boardId })).rejects.toThrow('no backup');
  await app.call('flash.restore', { port: board.serial, boardId: archive.id });
  expect(board.settings.get('llm_config', 'api_key')).toBe('sk-last-owner');
  await app.call('fleet.forget', { boardId: archive.id, erase: true });
  expect(readdirSync(join(app.dataFolder, 'backups'))).not.toContain(archive.id);
});
