import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256Of } from '../../app/engine/sha256.ts';
import { readNvs } from '../../app/formats/nvs.ts';
import { contentOf, stockPartition } from '../../app/formats/partition-table.ts';
import { buildStockImage } from '../../app/simulator/stock/image.ts';
import { startApp } from '../support/engine.ts';
import { dataOf, flashOne, releaseOf, smallApp, sourceOf } from '../support/flashing.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { startStockBoard } from '../support/usb.ts';
import { fixtureNames, readFixture } from './fixtures.ts';

/** The `stock-board` dump, with some partitions replaced. */
async function boardWith(partitions: Record<string, Buffer>) {
  const { bytes } = readFixture('stock-board');
  for (const [name, content] of Object.entries(partitions))
    contentOf(bytes, stockPartition(name)).fill(0xff).set(content);
  const from = join(tempFolder(), 'dump.bin');
  writeFileSync(from, bytes);
  return startStockBoard({ from });
}

const fixture = (name: string) => readFixture(name).bytes;
const hashes = (files) => Object.fromEntries(files.map(({ path, sha256 }) => [path, sha256]));
const nvsOf = (flash: Buffer) => readNvs(contentOf(flash, stockPartition('nvs'))).entries;
const BUILT_IN = { 'wifi_config/ssid': 'Attic', 'llm_config/api_key': 'sk-compiled-in' };

test.each([
  ['stock-board', 'stock-board', () => ({}), {}],
  [
    'a 0.1.0 board',
    'spiffs-name32',
    () => ({ ota_0: buildStockImage({ version: '0.1.0' }), spiffs: fixture('spiffs-name32') }),
    {},
  ],
  [
    'a board running ota_1',
    'stock-board',
    () => ({ ota_1: fixture('app-valid'), otadata: fixture('otadata-slot1') }),
    {},
  ],
  [
    'a board with build-time settings and an empty NVS',
    'stock-board',
    () => ({
      ota_0: buildStockImage({ version: 'latest', buildSettings: BUILT_IN }),
      nvs: fixture('nvs-blank'),
    }),
    BUILT_IN,
  ],
])(
  '%s migrates with every file and setting equal, and goes back',
  async (_, filesOf, partitions, builtIn) => {
    const [app, board] = [await startApp(), await boardWith(partitions())];
    const [port, boardId, before] = [board.serial, board.id, board.readFlash()];
    const expected = hashes(readFixture(filesOf).manifest.files);
    const held = () =>
      Object.fromEntries(board.files.paths().map((path) => [path, sha256Of(board.files.get(path)!)]));
    const settings = builtIn === BUILT_IN ? { 'llm.apiKey': 'sk-compiled-in' } : {};

    const report = await app.call('flash.migrate', { port, source: releaseOf(smallApp('2.0.0')), settings });
    const notes = builtIn === BUILT_IN ? [expect.stringContaining('no Feishu credentials')] : [];
    expect(report).toMatchObject({ result: 'migrated', files: Object.keys(expected).length, notes });
    if (filesOf === 'stock-board')
      expect(
        report.chats
          .map(({ channel }) => channel)
          .sort()
          .join(),
      ).toBe('feishu' + ',telegram'.repeat(4));
    expect(held()).toMatchObject(expected);
    expect(nvsOf(board.readFlash())).toEqual(expect.arrayContaining(nvsOf(before)));
    expect(dataOf(board).settings).toMatchObject(builtIn);
    expect(await app.board(boardId)).toMatchObject({ kind: 'managed', status: 'online', version: '2.0.0' });

    await app.call('flash.backToStock', { port, boardId });
    expect(held()).toMatchObject(expected);
    expect(await app.board(boardId)).toMatchObject({ kind: 'stock', status: 'online' });
  },
);

test.each(fixtureNames().filter((name) => name.startsWith('spiffs-') && name !== 'spiffs-blank'))(
  'a backup of %s holds what the C library reads, and is good only if that is all',
  async (name) => {
    const { bytes, manifest } = readFixture(name);
    const [app, board] = [await startApp(), await boardWith({ spiffs: bytes })];
    const { result, notes } = await app.call('flash.backup', { port: board.serial });
    const damaged = [...(manifest.unreadable ?? []), ...(manifest.listedTwice ?? [])].map(
      (file) => file.path ?? file,
    );
    const { files } = await app.call('files.list', { boardId: board.id });
    expect(hashes(files)).toEqual(hashes(manifest.files.filter(({ path }) => !damaged.includes(path))));
    if (damaged.length > 0)
      expect([result, notes.join()]).toEqual(['damaged', expect.stringContaining(damaged[0])]);
    if (!manifest.cut) expect(result).toBe('good');
  },
);

test("stock's merged release keeps memory and settings, and converts 0.1.0's file system", async () => {
  const old = { ota_0: buildStockImage({ version: '0.1.0' }), spiffs: fixture('spiffs-name32') };
  const [app, board] = [await startApp(), await boardWith(old)];
  const before = dataOf(board);
  const outcome = await flashOne(app, board.serial, sourceOf({ 'full.bin': fixture('merged') }));
  expect(outcome).toMatchObject({ result: 'flashed', version: 'v0.1.1', booted: true });
  expect(dataOf(board)).toEqual(before);
});
