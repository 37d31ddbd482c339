import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { fixturePath, readFixture } from './fixtures.ts';

test("a board started from a stock board's dump holds its files and settings", async () => {
  const { manifest } = readFixture('stock-board');
  const board = await startBoard({
    from: fixturePath('stock-board'),
    bundle: 'var firmware = { start: () => () => {} }',
  });
  const held = board.files.paths().map((path) => [path, hash('sha256', board.files.get(path)!)]);
  expect(Object.fromEntries(held)).toEqual(
    Object.fromEntries(manifest.files.map(({ path, sha256 }: Record<string, string>) => [path, sha256])),
  );
  expect(manifest.nvs.entries.length).toBeGreaterThan(5);
  for (const { namespace, key, type, value } of manifest.nvs.entries) {
    if (['string', 'u16', 'i64'].includes(type))
      expect(board.settings.get(namespace, key, type)).toBe(String(value));
  }
});
