import { expect, test } from 'vitest';
import { startWiredStock } from '../support/usb.ts';
import { fixturePath, readFixture } from './fixtures.ts';

test("what a stock console gives of a real dump's files has the hashes that outside programs found", async () => {
  const { files } = readFixture('stock-board').manifest as {
    files: { path: string; size: number; sha256: string }[];
  };
  const { app, boardId } = await startWiredStock({ from: fixturePath('stock-board'), stockChatter: true });
  await app.call('files.sync', { boardId });
  const hashes = (all: typeof files) => Object.fromEntries(all.map(({ path, sha256 }) => [path, sha256]));
  const whole = files.filter(({ path, size }) => size < 4095 || path.startsWith('skills/'));
  expect(whole.length).toBeGreaterThan(5);
  expect(hashes((await app.call('files.list', { boardId })).files)).toEqual(hashes(whole));
});
