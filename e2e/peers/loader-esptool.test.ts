import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeVirtualRelease } from '../../app/simulator/virtual-image.ts';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { flashOne } from '../support/flashing.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { buildFiles, buildSource, esptool } from './esptool.ts';
import { fixturePath, readFixture } from './fixtures.ts';
import { openPty } from './pty.ts';

test.each([
  ['esp32s3', 16, 'ESP32-S3'],
  ['esp32c3', 8, 'ESP32-C3'],
])('esptool identifies an %s with %i MB', async (chip, flashMegabytes, name) => {
  const board = await startBoard({ light: true, blank: true, chip, flashMegabytes });
  const output = await esptool(board.serial, 'flash-id');
  expect(output).toContain(name);
  expect(output).toContain(`Detected flash size: ${flashMegabytes}MB`);
  if (chip === 'esp32s3') expect(output).toContain(board.id.match(/../g).join(':'));
});

test.each([
  ['the stub', [], []],
  ['the stub, uncompressed', [], ['--no-compress']],
  ['the ROM', ['--no-stub'], ['--compress']],
])('esptool writes and verifies a blank board through %s, and it boots', async (_, before, after) => {
  const folder = tempFolder();
  await writeVirtualRelease(folder, { version: '2.0.0' });
  const pairs = buildFiles(folder).flat();
  const board = await startBoard({ light: true, blank: true });
  expect(board.counters.boots).toBe(0);

  await esptool(board.serial, ...before, 'write-flash', ...after, ...pairs);
  await expect.poll(() => board.logs()[0]?.text).toContain('starts 2.0.0');
  const verified = await esptool(board.serial, 'verify-flash', ...pairs);
  expect(verified.match(/Verification successful/g)).toHaveLength(4);
});

test('esptool reads back the dump that a stock board was made from', async () => {
  const board = await startBoard({ stock: 'latest', from: fixturePath('stock-board') });
  const copy = join(tempFolder(), 'dump.bin');
  const { bytes } = readFixture('stock-board');
  // esptool takes a socket's bytes one at a time, so it reads the start, and checks the rest by MD5.
  await esptool(board.serial, 'read-flash', '0', '0x28000', copy);
  expect(readFileSync(copy).equals(bytes.subarray(0, 0x28000))).toBe(true);
  writeFileSync(copy, bytes);
  expect(await esptool(board.serial, 'verify-flash', '0', copy)).toContain('Verification successful');
});

test('a board that esptool has erased holds nothing', async () => {
  const board = await startBoard({ stock: 'latest' });
  await esptool(board.serial, 'erase-flash');
  await expect.poll(() => board.files.paths()).toEqual([]);
  expect(board.settings.list()).toEqual([]);
});

test.each(['a socket', 'a pty'])(
  'what the flasher writes through %s, esptool reads back equal',
  async (way) => {
    const folder = tempFolder();
    await writeVirtualRelease(folder, { version: '2.0.0' });
    const [app, board] = [await startApp(), await startBoard({ light: true, blank: true })];
    const pty = await openPty(board, folder);
    onTestFinished(pty.pull);
    const outcome = await flashOne(app, way === 'a pty' ? pty.path : board.serial, buildSource(folder));
    expect(outcome).toMatchObject({ id: board.id, result: 'flashed', booted: true });
    await app.stop();

    await esptool(pty.path, 'read-flash', '0', '0x220000', join(folder, 'read.bin'));
    const read = readFileSync(join(folder, 'read.bin'));
    for (const [offset, path] of buildFiles(folder)) {
      const written = readFileSync(path);
      expect(read.subarray(Number(offset), Number(offset) + written.length).equals(written), path).toBe(true);
    }
  },
);
