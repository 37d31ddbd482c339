import { expect, test } from 'vitest';
import { buildAppImage } from '../../app/formats/app-image.ts';
import { buildPartitionTable, STOCK_PARTITIONS, stockPartition } from '../../app/formats/partition-table.ts';
import { buildSpiffs } from '../../app/formats/spiffs-writer.ts';
import { Loader } from '../../app/engine/drivers/loader/loader.ts';
import { buildVirtualBootloader } from '../../app/simulator/virtual-image.ts';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { dataOf, flashOne, releaseOf, smallApp, sourceOf } from '../support/flashing.ts';
import { addBuild } from '../support/roster.ts';
import { createHub } from '../support/usb.ts';

const MEMORY = { 'memory/MEMORY.md': 'likes tea' };

/** As another tool would write them. */
async function overwrite(board, parts: [offset: number, bytes: Buffer][]) {
  const hub = createHub();
  hub.plug('/dev/ttyACM0', board);
  const port = await hub.system.open((await hub.system.list())[0]);
  const loader = new Loader(port);
  await loader.enter(false);
  for (const [offset, bytes] of parts) await loader.write(offset, bytes, () => undefined);
  await loader.leave().catch(() => undefined);
  await port.close();
}

test("files that outlived another project's firmware are not written over by an image's own", async () => {
  const [app, board] = [await startApp(), await startBoard({ light: true, files: MEMORY })];
  const blink = { ...stockPartition('ota_0'), name: 'factory', subtype: 0, offset: 0x10000, size: 0x100000 };
  await overwrite(board, [
    [0x8000, buildPartitionTable([stockPartition('nvs'), blink])],
    [blink.offset, buildAppImage({ project: 'blink', version: '1' })],
  ]);
  const first = [{ path: 'factory.md', data: Buffer.from('new'), mtime: 0 }];
  const { files } = sourceOf({ 'spiffs.bin': buildSpiffs(first, stockPartition('spiffs').size, 64) });
  const source = { files: [...releaseOf(smallApp('2.0.0')).files, ...files] };

  expect(await flashOne(app, board.serial, source)).toMatchObject({ result: 'flashed', booted: true });
  expect(dataOf(board).files).toMatchObject(MEMORY);
  expect(board.files.paths()).not.toContain('factory.md');
  expect(await app.call('flash.backups', { boardId: board.id })).toMatchObject([
    { kind: 'blank', version: '1', hasFirmware: true },
  ]);
});

test('a stock board with a damaged table is backed up, and keeps its memory under a build from the library', async () => {
  const [app, board] = [await startApp(), await startBoard({ light: true, stock: '0.1.0', files: MEMORY })];
  const { files } = dataOf(board);
  await overwrite(board, [[0x8000, buildPartitionTable(STOCK_PARTITIONS).fill(0, 40, 44)]]);
  const [bootloader, partitionTable, image] = releaseOf(smallApp('2.0.0')).files.map(({ data }, index) => ({
    offset: [0, 0x8000, 0x20000][index],
    data,
  }));
  const { sha256 } = await app.call('updates.addBuild', {
    build: { app: image, bootloader, partitionTable },
  });

  expect(await flashOne(app, board.serial, { sha256 })).toMatchObject({ result: 'flashed', booted: true });
  expect(dataOf(board).files).toMatchObject(files);
  expect(await app.call('flash.backups', { boardId: board.id })).toMatchObject([
    { kind: 'stock', hasFirmware: true, files: Object.keys(files).length },
  ]);
});

test('a damaged file is restored from its history, or else as far as it can be read', async () => {
  const [app, board] = [await startApp(), await startBoard({ light: true, stock: 'latest', files: MEMORY })];
  const port = board.serial;
  await app.call('flash.backup', { port });
  // Two pages, of which the second is lost.
  board.files.put('memory/new.md', `${'x'.repeat(251)}never backed up`);
  const flash = board.readFlash();
  const sectors = ['likes tea', 'never backed up'].map((text) => {
    const at = flash.indexOf(text, stockPartition('spiffs').offset);
    flash[at - 1] = 0;
    return at - (at % 4096);
  });
  await overwrite(
    board,
    sectors.map((at) => [at, flash.subarray(at, at + 4096)]),
  );

  expect(await app.call('flash.backup', { port })).toMatchObject({ result: 'damaged' });
  await app.call('flash.restore', { port, boardId: board.id });
  expect(dataOf(board).files).toMatchObject({ ...MEMORY, 'memory/new.md': 'x'.repeat(251) });
});

test('firmware whose table lies elsewhere is not taken for a blank board', async () => {
  const [app, board] = [await startApp(), await startBoard({ light: true, blank: true })];
  await overwrite(board, [
    [0, buildVirtualBootloader()],
    [0x10000, buildPartitionTable([])],
  ]);
  await addBuild(app);
  await expect(app.call('setup.prepare', { port: board.serial, overwrite: false })).rejects.toMatchObject({
    code: 'not-blank',
  });
});

test('firmware whose table lists the bootloader and itself, as ESP-IDF allows, is backed up before it goes', async () => {
  const [app, board] = [await startApp(), await startBoard({ light: true, blank: true })];
  const row = (name, type, offset, size) => ({
    ...stockPartition('nvs'),
    name,
    type,
    subtype: 0,
    offset,
    size,
  });
  const table = [row('boot', 2, 0, 0x8000), row('table', 3, 0x8000, 0x1000), row('app', 0, 0x10000, 0x10000)];
  await overwrite(board, [
    [0, buildVirtualBootloader()],
    [0x8000, buildPartitionTable(table)],
  ]);
  await addBuild(app);
  await app.call('setup.prepare', { port: board.serial, overwrite: true });
  expect(await app.call('flash.backups', { boardId: board.id })).toHaveLength(1);
});

test('a backup with no file that can be read does not empty the board that it is restored to', async () => {
  const [app, ruined] = [await startApp(), await startBoard({ light: true, blank: true })];
  const board = await startBoard({ light: true, files: MEMORY });
  await overwrite(ruined, [[stockPartition('spiffs').offset, Buffer.alloc(4096)]]);
  const { backupId } = await app.call('flash.backup', { port: ruined.serial });

  const report = await app.call('flash.restore', { port: board.serial, boardId: ruined.id, from: backupId });
  expect(report.notes.join()).toContain('no files to restore');
  expect(dataOf(board).files).toMatchObject(MEMORY);
});

test('stock is not put back over another partition table', async () => {
  const [app, board] = [await startApp(), await startBoard({ light: true, stock: 'latest' })];
  await app.call('flash.backup', { port: board.serial, firmware: true });
  const moved = STOCK_PARTITIONS.map((row) => (row.name === 'spiffs' ? { ...row, size: 0x100000 } : row));
  await overwrite(board, [[0x8000, buildPartitionTable(moved)]]);
  await expect(app.call('flash.backToStock', { port: board.serial, boardId: board.id })).rejects.toThrow(
    'another partition table',
  );
});
