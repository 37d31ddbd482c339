import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { base64 } from '../support/engine.ts';
import { startWiredStock } from '../support/usb.ts';

const MEMORY = 'memory/MEMORY.md';
const AWKWARD =
  '# 记忆 🐱\r\nI (12) wifi: not a log\nmimi>  \n"q" \\n <~> @mimi:TAA==:4;\n\x7f\x1b[0m\n=================\nmimi>  ';

test('files sync byte for byte amid logs, and what the console cuts is never stored as whole', async () => {
  const files = {
    [MEMORY]: AWKWARD,
    'config/用户.md': '',
    'skills/long.md': '技能'.repeat(1500),
    'sessions/tg_1.jsonl': 'x'.repeat(4095),
    'photo.bin': Buffer.from([1, 0, 2]),
  };
  const { app, board, boardId, text } = await startWiredStock({ files, stockChatter: true });
  await app.call('files.sync', { boardId });
  for (const path of [MEMORY, 'config/用户.md', 'skills/long.md'] as const)
    expect(await text(path)).toBe(files[path]);
  for (const path of ['sessions/tg_1.jsonl', 'photo.bin'])
    await expect(text(path)).rejects.toThrow('no file');
  expect((await app.board(boardId))?.notices.at(-1)?.message).toContain('sessions/tg_1.jsonl, photo.bin');
  expect(await app.call('logs.query', { boardIds: [boardId], search: 'not a log', limit: 1 })).toEqual([]);

  board.files.put(MEMORY, 'grown'.repeat(1000));
  expect(await app.call('files.sync', { boardId })).toMatchObject({ changed: 0, removed: 0 });
  expect(await text(MEMORY)).toBe(AWKWARD);
  const overwrite = app.call('files.write', { boardId, path: MEMORY, data: base64('short') });
  await expect(overwrite).rejects.toThrow('would lose it');
  expect(board.files.get(MEMORY)).toHaveLength(5000);
});

test('any text is written exactly, in lines that the console takes', async () => {
  const { app, board, boardId } = await startWiredStock({ files: { [MEMORY]: 'old' } });
  for (const path of board.files.paths()) if (path !== MEMORY) board.files.delete(path);
  const write = (text: string | Uint8Array) =>
    app.call('files.write', { boardId, path: MEMORY, data: base64(text) });
  const texts = fc
    .string({ unit: 'binary', minLength: 40, maxLength: 120 })
    .filter((text) => !text.includes('\0'));
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      await write(text);
      expect(board.files.text(MEMORY)).toBe(text);
    }),
    { seed: 5, numRuns: 6, examples: [[AWKWARD.repeat(4)], ['']] },
  );
  await expect(write('x'.repeat(4095))).rejects.toThrow('carries 4094');
  await expect(write(Uint8Array.of(0xff))).rejects.toThrow('not UTF-8');
});

test('0.1.0 gives MEMORY.md alone, and is sent no text that it would strip', async () => {
  const files = { [MEMORY]: AWKWARD, 'config/SOUL.md': 'out of reach' };
  const { app, board, boardId, text } = await startWiredStock({ stock: '0.1.0', files });
  expect(await app.board(boardId)).toMatchObject({
    version: '0.1.0',
    capabilities: expect.not.arrayContaining(['gpio']),
  });
  expect(await app.call('files.sync', { boardId })).toMatchObject({ files: 1 });
  expect(await text(MEMORY)).toBe(AWKWARD);
  const write = (data: string) => app.call('files.write', { boardId, path: MEMORY, data: base64(data) });
  await expect(write('two\nlines')).rejects.toThrow('drops line breaks');
  await write('- one "line"');
  expect(board.files.text(MEMORY)).toBe('- one "line"');
});
