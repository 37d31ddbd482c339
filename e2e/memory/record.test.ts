import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { APP_SESSION_PATH } from '../../firmware/protocol/sessions.ts';
import { startApp } from '../support/engine.ts';
import { adoptRelayed, readText, sessionLine, versionsOf, writeText } from '../support/memory.ts';
import { filesIn } from '../support/planted.ts';

const MEMORY = 'memory/MEMORY.md';

test('a trimmed history and a wiped board take nothing from the record, and the board can be put back', async () => {
  const app = await startApp();
  const history = Array.from({ length: 300 }, (_, n) => sessionLine(`line${n} `.padEnd(1000, '.'))).join('');
  const files = { [APP_SESSION_PATH]: history, [MEMORY]: 'The key is under the flowerpot.\n' };
  const { board, boardId, sync, restart } = await adoptRelayed(app, { files });
  const chat = async (limit = 1000) => app.call('chat.history', { boardId, path: APP_SESSION_PATH, limit });

  await app.call('chat.send', { boardId, text: 'hello' });
  await sync();
  expect(board.files.get(APP_SESSION_PATH)!.length).toBeLessThan(70_000);
  const { items } = await chat();
  expect(items).toHaveLength(301);
  expect([items[0], items[300]]).toMatchObject([
    { text: expect.stringMatching(/^line0 /) },
    { turn: { reply: 'ok' } },
  ]);
  expect(await chat(2)).toEqual({ items: items.slice(-2), hasEarlier: true });

  const before = (await app.call('files.list', { boardId })).files.map(({ path, sha256 }) => ({
    path,
    sha256,
  }));
  const [{ at }] = await app.call('memory.restorePoints', { boardId });
  board.cutPower();
  for (const path of board.files.paths()) board.files.delete(path);
  board.files.put('later.md', 'new');
  await restart();
  await sync();
  expect((await app.call('files.list', { boardId })).removed).toHaveLength(before.length);
  expect((await chat()).items).toEqual(items);
  expect((await app.call('search.query', { text: 'flowerpot', limit: 5 })).hits).toMatchObject([
    { path: MEMORY, kind: 'former' },
  ]);

  await app.call('memory.restore', { boardId, at });
  expect((await app.call('files.list', { boardId })).files).toMatchObject(before);
  expect([board.files.text(MEMORY), board.files.text('later.md')]).toEqual([files[MEMORY], undefined]);
  expect((await app.call('files.history', { boardId, path: MEMORY })).map(({ author }) => author)).toEqual([
    'restore',
    'agent',
    'agent',
  ]);
  expect((await chat()).items).toEqual(items);
  await expect(app.call('memory.restore', { boardId, at: 1 })).rejects.toMatchObject({ code: 'not-found' });
});

test('offline edits are queued, merged where they can be, and otherwise both kept', async () => {
  const app = await startApp();
  const files = { 'a.md': 'one\ntwo\nthree\n', 'b.md': 'tea\n' };
  const { board, boardId, agent, cutOff, reconnect } = await adoptRelayed(app, { files });
  await cutOff();
  expect(await writeText(app, boardId, 'a.md', 'ONE\ntwo\nthree\n')).toMatchObject({ state: 'queued' });
  const coffee = await writeText(app, boardId, 'b.md', 'coffee\n');
  await agent('edit_file', { path: 'a.md', old_string: 'three', new_string: 'THREE' });
  await agent('write_file', { path: 'b.md', content: 'cocoa\n' });
  await reconnect();

  expect([board.files.text('a.md'), board.files.text('b.md')]).toEqual(['ONE\ntwo\nTHREE\n', 'cocoa\n']);
  expect((await app.call('files.list', { boardId })).edits).toMatchObject([
    { path: 'b.md', state: 'conflict' },
  ]);
  // A draft that goes on from the clashing edit still clashes.
  expect(await writeText(app, boardId, 'b.md', 'coffee\nmilk\n', coffee.sha256)).toMatchObject({
    state: 'conflict',
  });
  await app.call('files.resolve', { boardId, path: 'b.md', keep: 'board' });
  expect(await versionsOf(app, boardId, 'b.md')).toEqual(['coffee\nmilk\n', 'cocoa\n', 'coffee\n', 'tea\n']);
  expect((await app.call('files.list', { boardId })).edits).toEqual([]);
});

test('a change arrives unasked, and an append makes the board read and send only the tail', async () => {
  const app = await startApp();
  const files = { [APP_SESSION_PATH]: sessionLine('x'.repeat(100)).repeat(800) };
  const { board, boardId, relay, say } = await adoptRelayed(app, { files });
  const [sent, read] = [relay.bytes, board.counters.flashBytesRead];
  await say('hello');
  await expect.poll(() => readText(app, boardId, APP_SESSION_PATH)).toBe(board.files.text(APP_SESSION_PATH));
  expect(relay.bytes - sent).toBeLessThan(20_000);
  // The turn itself reads up to 72 KB of the history.
  expect(board.counters.flashBytesRead - read).toBeLessThan(files[APP_SESSION_PATH].length);
});

test("erasing leaves no trace of one board in the data folder, and all of another's", async () => {
  const app = await startApp();
  const files = { [MEMORY]: 'zanzibarquokka\n', 'sessions/tg_1.jsonl': sessionLine('zanzibarquokka') };
  const erased = await adoptRelayed(app, { files });
  const kept = await adoptRelayed(app, { files: { [MEMORY]: 'keptword\n' } });
  const { boardId } = erased;
  await app.call('chat.send', { boardId, text: 'zanzibarquokka' });
  await writeText(app, boardId, 'zanzibarquokka.md', 'a name');
  await erased.cutOff();
  await writeText(app, boardId, MEMORY, 'queued zanzibarquokka\n');
  mkdirSync(join(app.dataFolder, 'backups', boardId), { recursive: true });
  writeFileSync(join(app.dataFolder, 'backups', boardId, 'dump'), 'zanzibarquokka');
  // The index stores a term without the start that it shares with its neighbour.
  const traces = () =>
    Object.entries(filesIn(app.dataFolder))
      .filter(([, bytes]) => bytes.includes('barquokka'))
      .map(([path]) => basename(path));
  expect(traces()).toContain('dump');

  await app.call('memory.erase', { boardId });
  expect(traces()).toEqual([]);
  expect(await app.call('files.list', { boardId })).toMatchObject({ files: [], removed: [], edits: [] });
  expect(await app.call('logs.query', { boardIds: [boardId], limit: 1 })).toEqual([]);
  expect((await app.call('search.query', { text: 'keptword', limit: 5 })).hits).toMatchObject([
    { boardId: kept.boardId },
  ]);
});
