import { expect, test } from 'vitest';
import { buildAppImage } from '../../app/formats/app-image.ts';
import { buildPartitionTable, STOCK_PARTITIONS, stockPartition } from '../../app/formats/partition-table.ts';
import { buildSpiffs } from '../../app/formats/spiffs-writer.ts';
import { buildVirtualBootloader } from '../../app/simulator/virtual-image.ts';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { dataOf, flashOne, releaseOf, smallApp, sourceOf } from '../support/flashing.ts';

const OWNED = {
  light: true,
  files: { 'memory/记忆.md': '猫叫豆豆' },
  settings: [{ namespace: 'llm_config', key: 'api_key', value: 'sk-kept' }],
};

test('blank boards are flashed side by side and boot, and a second time only what differs is written', async () => {
  const app = await startApp();
  const boards = [
    await startBoard({ light: true, blank: true }),
    await startBoard({ light: true, blank: true, flashMegabytes: 8 }),
  ];
  const [{ serial, id, loaderFaults }, small] = boards;
  loaderFaults.plan('failedBlock', 2);
  loaderFaults.plan('wrongBits', 3);
  const outcomes = await app.call('flash.write', {
    ports: [serial, small.serial],
    source: releaseOf(smallApp('2.0.0')),
  });
  expect(outcomes).toMatchObject([
    { id, result: 'flashed', version: '2.0.0', booted: true, backupId: null },
    { result: 'failed', error: { message: expect.stringContaining('has 8 MB of flash') } },
  ]);
  expect(loaderFaults.struck).toMatchObject({ failedBlock: 1, wrongBits: 1 });
  expect(small.counters.flashWrites).toBe(0);

  // The version is in the first sector, and the digest in the last.
  const next = sourceOf({ 'app.bin': smallApp('2.0.1') });
  expect(await flashOne(app, serial, next)).toMatchObject({ result: 'flashed', writtenBytes: 2 * 4096 });
  expect(await flashOne(app, serial, next)).toMatchObject({ result: 'unchanged', booted: true });
});

test('a merged image keeps memory and settings; erasing takes them, and the backup brings them back', async () => {
  const [app, board] = [await startApp(), await startBoard(OWNED)];
  const spiffs = stockPartition('spiffs');
  const merged = Buffer.alloc(spiffs.offset + spiffs.size, 0xff);
  merged.set(buildVirtualBootloader());
  merged.set(buildPartitionTable(STOCK_PARTITIONS), 0x8000);
  merged.set(smallApp('2.0.0'), 0x20000);
  merged.set(
    buildSpiffs([{ path: 'factory.md', data: Buffer.from('new'), mtime: 0 }], spiffs.size, 64),
    spiffs.offset,
  );
  const before = dataOf(board);

  expect(await flashOne(app, board.serial, sourceOf({ 'full.bin': merged }))).toMatchObject({
    result: 'flashed',
  });
  expect(dataOf(board)).toMatchObject(before);
  expect(board.files.paths()).not.toContain('factory.md');

  const erased = await flashOne(app, board.serial, releaseOf(smallApp('2.0.0')), true);
  expect(erased).toMatchObject({ booted: true, backupId: expect.any(String) });
  expect(board.readFlash().includes('sk-kept')).toBe(false);
  expect(board.files.paths()).not.toContain('memory/记忆.md');

  // The backup that a second erasing takes has the firmware's first files, and must not be the one to come back.
  await flashOne(app, board.serial, releaseOf(smallApp('2.0.0')), true);
  await app.call('flash.restore', { port: board.serial, boardId: board.id });
  expect(dataOf(board).files).toEqual(before.files);
  expect(board.settings.get('llm_config', 'api_key')).toBe('sk-kept');
  await app.untilStatus(board.id, 'online');
});

test('what would not start, or would lose data, is refused before anything is erased', async () => {
  const [app, board] = [await startApp(), await startBoard(OWNED)];
  const other = await startBoard({ light: true, blank: true, chip: 'esp32c3' });
  const blank = await startBoard({ light: true, blank: true });
  const good = smallApp('2.0.0');
  const flipped = Buffer.from(good).fill(1, 5000, 5001);
  const moved = STOCK_PARTITIONS.map((row) => (row.name === 'spiffs' ? { ...row, size: 0x100000 } : row));
  const tight = STOCK_PARTITIONS.map((row) => (row.name === 'ota_0' ? { ...row, size: 0x10000 } : row));
  const askew = STOCK_PARTITIONS.map((row) => (row.name === 'ota_0' ? { ...row, offset: 0x1ff00 } : row));
  const before = dataOf(board);
  const refusal = (port, source) =>
    flashOne(app, port, source).then(
      ({ error }) => error.message,
      (error) => error.message,
    );

  expect(await refusal(other.serial, releaseOf(good))).toContain('is an ESP32-C3');
  expect(await refusal(blank.serial, sourceOf({ 'app.bin': good }))).toContain('an app alone cannot start');
  expect(await refusal(board.serial, releaseOf(good, moved))).toContain("no place for the board's files");
  expect(await refusal(board.serial, releaseOf(good, tight))).toContain('too large');
  expect(await refusal(board.serial, releaseOf(good, askew))).toContain('ota_0, that is not whole');
  expect(await refusal(board.serial, releaseOf(flipped))).toContain('app.bin is damaged');
  expect(
    await refusal(board.serial, releaseOf(buildAppImage({ project: 'x', version: '1', chipId: 5 }))),
  ).toContain('ESP32-C3');
  expect(await refusal(board.serial, sourceOf({ 'a.bin': good, 'b.bin': good }))).toContain('Give only one');
  expect(await refusal(board.serial, sourceOf({ 'notes.txt': Buffer.from('hello') }))).toContain(
    'not an ESP32 image',
  );
  expect([other, blank, board].map(({ loaderFaults }) => loaderFaults.chances.failedBlock)).toEqual([
    0, 0, 0,
  ]);
  expect([other.counters.flashWrites, blank.counters.flashWrites]).toEqual([0, 0]);
  expect(dataOf(board)).toMatchObject(before);
});
