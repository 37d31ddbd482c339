import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { frameDecoder } from '../../app/formats/loader-frames.ts';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { atPhase, dataOf, flashOne, releaseOf, smallApp } from '../support/flashing.ts';
import { createHub } from '../support/usb.ts';
import { filesIn } from '../support/planted.ts';

const FILES = { 'memory/记忆.md': '猫叫豆豆'.repeat(3000), '.~draft': 'scratch' };

test('a backup survives a short read, enters the history, is sealed, and restores onto another board', async () => {
  const app = await startApp();
  const board = await startBoard({ stock: 'latest', files: FILES });
  board.loaderFaults.plan('shortRead', 25, 2);
  const report = await app.call('flash.backup', { port: board.serial });
  expect(report).toMatchObject({ id: board.id, result: 'good', files: 5, settings: 3, notes: [] });
  expect(board.loaderFaults.struck.shortRead).toBe(2);

  const { '.~draft': _, ...owned } = dataOf(board).files;
  const { files } = await app.call('files.list', { boardId: board.id });
  expect(files.map(({ path }) => path).sort()).toEqual(Object.keys(owned).sort());
  const sealed = readFileSync(join(app.dataFolder, 'backups', board.id, `${report.backupId}.sealed`));
  expect(() => gunzipSync(Buffer.from(sealed.toString('latin1'), 'base64'))).toThrow();
  for (const bytes of Object.values(filesIn(app.dataFolder)))
    expect(bytes.includes('virtual-password')).toBe(false);

  const spare = await startBoard({
    light: true,
    settings: [{ namespace: 'tg_config', key: 'bot_token', value: '1:old' }],
  });
  const restored = await app.call('flash.restore', { port: spare.serial, boardId: board.id });
  expect(restored).toMatchObject({ id: spare.id, from: report.backupId, files: 5 });
  expect(dataOf(spare)).toMatchObject({ files: owned, settings: dataOf(board).settings });
  expect(spare.settings.get('tg_config', 'bot_token')).toBeNull();
});

test("a restore that is cut off and not run again leaves none of the other board's settings", async () => {
  const app = await startApp();
  const withToken = (value) =>
    startBoard({ light: true, settings: [{ namespace: 'tg_config', key: 'bot_token', value }] });
  const [source, target] = [await withToken('1:other'), await withToken('2:own')];
  source.files.put('memory/long.md', FILES['memory/记忆.md']);
  await app.call('flash.backup', { port: source.serial });
  const before = dataOf(target);

  atPhase(app, 'writing', () => target.loaderFaults.plan('pulledCable', 2));
  await expect(app.call('flash.restore', { port: target.serial, boardId: source.id })).rejects.toThrow(
    'went away',
  );
  await target.powerOn();
  await flashOne(app, target.serial, releaseOf(smallApp('2.0.0')));
  expect(dataOf(target).files).toEqual(before.files);
  expect(target.settings.get('tg_config', 'bot_token')).toBe('2:own');
});

test('a stray file among the backups is passed over, and a damaged one is named and stops no new backup', async () => {
  const [app, board] = [await startApp(), await startBoard({ light: true })];
  const backUp = () => app.call('flash.backup', { port: board.serial });
  const list = () => app.call('flash.backups', { boardId: board.id });
  const [{ backupId }, folder] = [await backUp(), join(app.dataFolder, 'backups', board.id)];
  writeFileSync(join(folder, `._${backupId}.json`), '\0\x05\x16\x07');
  expect(await list()).toMatchObject([{ id: backupId }]);

  writeFileSync(join(folder, `${backupId}.json`), '{"id":');
  await expect(list()).rejects.toThrow(`${backupId}.json is damaged`);
  expect(await backUp()).toMatchObject({ result: 'good' });
});

test('the loader is sent one frame at a time, as its stub would drop a second', async () => {
  const [hub, board] = [createHub(), await startBoard({ stock: 'latest', files: FILES })];
  let [unanswered, most] = [0, 0];
  const open = async (listed) => {
    const port = await hub.system.open(listed);
    const { write } = port;
    port.events.on('data', () => (unanswered = 0));
    return Object.assign(port, {
      write(bytes) {
        unanswered += frameDecoder()(Buffer.from(bytes)).length;
        most = Math.max(most, unanswered);
        return write(bytes);
      },
    });
  };
  hub.plug('/dev/ttyACM0', board);
  const app = await startApp({ portSystem: { ...hub.system, open } });
  expect(await app.call('flash.backup', { port: '/dev/ttyACM0' })).toMatchObject({ result: 'good' });
  expect(most).toBe(1);
});

test.each([
  ['the cable is pulled', 'pulledCable', 45, 1, 'went away'],
  ['reads keep coming up short', 'shortRead', 25, Infinity, 'came up short'],
])('no backup is kept if %s', async (_, fault, after, times, message) => {
  const [app, board] = [await startApp(), await startBoard({ stock: 'latest' })];
  board.loaderFaults.plan(fault, after, times);
  await expect(app.call('flash.backup', { port: board.serial })).rejects.toThrow(message);
  expect(await app.call('flash.backups', { boardId: board.id })).toEqual([]);
});
