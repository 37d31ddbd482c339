import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { base64, startPaired, type TestApp } from '../support/engine.ts';

const read = async (app: TestApp, boardId: string, path: string) =>
  Buffer.from((await app.call('files.read', { boardId, path })).data, 'base64');

test('after any changes on either side, the store holds what the board holds', async () => {
  const { app, board, boardId } = await startPaired();
  const path = fc.constantFrom('a.md', 'memory/记忆.md', 'sessions/tg_1.jsonl');
  const data = fc.oneof(
    fc.uint8Array({ maxLength: 40 }),
    fc.integer({ min: 65_530, max: 65_540 }).map((size) => new Uint8Array(size).fill(size % 251)),
  );
  const change = fc.record({ kind: fc.constantFrom('replace', 'append', 'remove', 'edit'), path, data });

  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 4 }), async (changes) => {
      for (const { path, data } of changes.filter(({ kind }) => kind === 'edit')) {
        await app.call('files.write', { boardId, path, data: base64(data) });
        expect(Buffer.from(board.files.get(path)!)).toEqual(Buffer.from(data));
      }
      const { bootedAt } = (await app.board(boardId))!;
      board.cutPower();
      for (const { kind, path, data } of changes) {
        if (kind === 'replace') board.files.put(path, data);
        if (kind === 'append')
          board.files.put(path, Buffer.concat([board.files.get(path) ?? Buffer.of(), data]));
        if (kind === 'remove' && board.files.get(path)) board.files.delete(path);
      }
      await board.powerOn();
      await app.call('heap.read', { boardId }).catch(() => 'The dead link is reset by its next packet.');
      await expect.poll(async () => (await app.board(boardId))?.bootedAt ?? bootedAt).not.toBe(bootedAt);

      await app.call('files.sync', { boardId });
      const { files } = await app.call('files.list', { boardId });
      const onBoard = board.files.paths().filter((name) => !name.startsWith('.~'));
      expect(files.map((file) => file.path).sort()).toEqual(onBoard.sort());
      for (const name of onBoard)
        expect((await read(app, boardId, name)).equals(board.files.get(name)!)).toBe(true);
    }),
    { seed: 7, numRuns: 12 },
  );
});

test('a file that grew while the app was away is fetched, and stays readable while the board is off', async () => {
  const head = 'a line of history\n'.repeat(10_000);
  const { app, board, boardId } = await startPaired({ files: { 'notes.md': head } });
  await app.call('files.sync', { boardId });
  await app.stop();
  board.files.put('notes.md', `${head}one more\n`);
  await board.reset();

  const again = await app.restart();
  await expect.poll(async () => (await read(again, boardId, 'notes.md')).length).toBe(head.length + 9);
  await board.close();
  const offline = await again.restart();
  expect((await read(offline, boardId, '/spiffs/notes.md')).toString()).toBe(`${head}one more\n`);
});

test.for(['../x', 'a//b', 'x'.repeat(63)])('the path %s is refused', async (path) => {
  const { app, boardId } = await startPaired();
  await expect(app.call('files.write', { boardId, path, data: '' })).rejects.toMatchObject({
    code: 'invalid',
  });
});
