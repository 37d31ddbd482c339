import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { UsbBoards } from '../../app/engine/fleet/usb-boards.ts';
import { startModel } from '../stand-ins/model.ts';
import { startBoard } from '../support/board.ts';
import { base64, startApp, startPaired } from '../support/engine.ts';
import { addBuild, joinWifi, runRoster, WIFI } from '../support/roster.ts';

test('a blank board takes a row, another needs confirming, and a second run changes nothing', async () => {
  const [app, model, blank, used] = await Promise.all([
    startApp(),
    startModel(),
    startBoard({ blank: true, joinWifi }),
    startBoard({ light: true, joinWifi }),
  ]);
  const settings = { ...WIFI, 'llm.baseUrl': model.url, 'llm.model': 'stand-in' };
  await app.call('profiles.save', { name: 'Class', settings, personality: 'Be brief.' });
  const csv = 'name,tags,profile,llm.model\n007,"red, 3b",class,stand-in-mini\nZoë,,class,\n';
  await addBuild(app);

  expect(await runRoster(app, csv, [used, blank])).toMatchObject([
    { name: '007', id: blank.id, result: 'set-up', problem: expect.stringContaining('blocks multicast') },
    { name: 'Zoë', id: used.id, result: 'unconfirmed' },
  ]);
  expect(used.settings.get('wifi_config', 'ssid')).toBeNull();
  expect(blank.settings.get('llm_config', 'model')).toBe('stand-in-mini');
  expect(blank.files.text('config/SOUL.md')).toBe('Be brief.');
  expect(await app.board(blank.id)).toMatchObject({
    tags: ['3b', 'red'],
    address: `${blank.host}:${blank.port}`,
  });

  const { flashWrites, boots } = blank.counters;
  const again = await runRoster(app, csv, [used, blank], [used.serial]);
  expect(again.map(({ result }) => result)).toEqual(['unchanged', 'set-up']);
  expect(blank.counters).toMatchObject({ flashWrites, boots });
  expect(model.requests).toEqual([]);
});

test('a shared bot token is caught before any board is touched', async () => {
  const app = await startApp();
  const data = base64('name,telegram.token\na,1:same\nb,1:same\n');
  await expect(app.call('roster.plan', { data, ports: [] })).rejects.toThrow(
    'a and b would share one Telegram',
  );
});

test('a physical board is not pointed at localhost', async () => {
  const { app: first, board, boardId } = await startPaired();
  board.cutPower();
  await first.stop();
  new Database(join(first.dataFolder, 'fleet.db')).exec('UPDATE boards SET virtual = 0').close();
  const app = await first.restart();
  const values = { 'llm.baseUrl': 'http://localhost:11434' };
  await expect(app.call('settings.change', { boardIds: [boardId], values })).rejects.toThrow(
    'the board itself',
  );
  expect(await app.call('settings.queued', {})).toEqual([]);
});

test('an export holds no formula, keeps its token, and reads again as the same roster', async () => {
  const { app, board, boardId } = await startPaired();
  await app.call('fleet.rename', { boardId, name: '=1+1' });
  await app.call('fleet.tag', { boardIds: [boardId], add: ['@home'], remove: [] });
  const exported = (gatewayTokens: boolean) =>
    app.call('roster.export', { boardIds: [boardId], gatewayTokens });
  const { csv } = await exported(true);
  const token = board.settings.get('gateway_config', 'token');
  expect(csv).toContain(`\r\n"'=1+1","'@home",`);
  expect(csv).toContain(`,"${token}"\r\n`);
  expect((await exported(true)).csv).toBe(csv);
  expect((await exported(false)).csv).not.toContain(token);
  expect(await runRoster(app, csv, [])).toMatchObject([{ id: boardId, result: 'unchanged' }]);
});

test('a board that is slow to answer keeps its row, even with consent to overwrite', async () => {
  const { app, board, boardId } = await startPaired();
  await app.call('fleet.rename', { boardId, name: 'Ada' });
  await addBuild(app);
  vi.spyOn(UsbBoards.prototype, 'peek').mockResolvedValueOnce({ kind: 'silent' });
  const [, bo] = await runRoster(app, 'name\nAda\nBo', [board], [board.serial]);
  expect(bo).toMatchObject({ result: 'failed', problem: expect.stringContaining('keeps its own row') });
  expect(await app.board(boardId)).toMatchObject({ name: 'Ada' });
});
