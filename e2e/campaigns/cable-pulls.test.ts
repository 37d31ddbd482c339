import { expect, test } from 'vitest';
import { readSpiffs } from '../../app/formats/spiffs.ts';
import { contentOf, stockPartition } from '../../app/formats/partition-table.ts';
import { startApp } from '../support/engine.ts';
import { atPhase, dataOf, releaseOf, smallApp } from '../support/flashing.ts';
import { startStockBoard } from '../support/usb.ts';

const FILES = { 'memory/记忆.md': '猫叫豆豆'.repeat(9000), 'config/SOUL.md': 'kind' };
const BUILT_IN = { 'wifi_config/ssid': 'Attic', 'wifi_config/password': 'open sesame' };
const STORED = [{ namespace: 'llm_config', key: 'api_key', value: 'sk-stored' }];

/** 0.1.0 with compiled-in settings: the board whose firmware, files and settings are all rewritten. */
async function setUp(script?: string) {
  const board = await startStockBoard({
    light: !script,
    stock: '0.1.0',
    files: FILES,
    settings: STORED,
    buildSettings: BUILT_IN,
  });
  const app = await startApp();
  const params = {
    port: board.serial,
    source: releaseOf(smallApp('2.0.0', script)),
    settings: { 'wifi.password': 'open sesame' },
  };
  const before = dataOf(board);
  const whole = { files: before.files, settings: { ...before.settings, ...BUILT_IN } };
  return { app, board, before, whole, migrate: (on = app) => on.call('flash.migrate', params) };
}

test('a cable pulled at any step loses nothing, and a second run finishes the move', async () => {
  const clean = await setUp();
  const frames = {};
  for (const phase of ['reading', 'comparing', 'writing', 'booting']) {
    atPhase(clean.app, phase, () => (frames[phase] = clean.board.loaderFaults.chances.pulledCable));
  }
  await clean.migrate();
  const { reading, comparing, writing, booting } = frames;
  const spread = (from, to, count) =>
    Array.from({ length: count }, (_, index) => Math.round(from + ((to - from) * index) / count));
  const cuts = [
    3,
    ...spread(reading, comparing, 2),
    comparing - 1,
    comparing + 1,
    ...spread(writing, booting, 6),
    booting - 7,
    booting - 5,
    booting - 1,
  ];

  const cutAt = async (frame: number) => {
    const { app, board, whole, migrate } = await setUp();
    board.loaderFaults.plan('pulledCable', frame);
    await expect(migrate(), `frame ${frame}`).rejects.toThrow();
    expect(board.loaderFaults.struck.pulledCable).toBe(1);
    const boots = board.counters.boots;
    await board.powerOn();
    // A board that starts must have all its files, and what it learns then must be kept too.
    if (board.counters.boots > boots) {
      expect(dataOf(board).files, `frame ${frame}`).toMatchObject(whole.files);
      board.files.put('memory/since.md', (whole.files['memory/since.md'] = 'new'));
    }
    const next = await app.restart();
    expect(await migrate(next), `frame ${frame}`).toMatchObject({ result: 'migrated' });
    expect(dataOf(board), `frame ${frame}`).toMatchObject(whole);
    await Promise.all([next.stop(), board.close()]);
  };
  // A board that does not start is waited for, so several are under way at once.
  await Promise.all(
    Array.from({ length: 7 }, async () => {
      for (let frame = cuts.shift(); frame; frame = cuts.shift()) await cutAt(frame);
    }),
  );
});

test('stock is put back, in its own layout, if the new firmware does not start', async () => {
  const { app, board, before, migrate } = await setUp('throw new Error("broken");');
  await expect(migrate()).rejects.toThrow(/did not start.*Stock 0.1.0 has been put back/);
  expect(dataOf(board)).toEqual(before);
  expect(readSpiffs(contentOf(board.readFlash(), stockPartition('spiffs'))).nameLength).toBe(32);
  expect(await app.board(board.id)).toMatchObject({ kind: 'stock', status: 'online' });
  expect(await app.call('flash.buildSecrets', { port: board.serial })).toHaveLength(1);
});
