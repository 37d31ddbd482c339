import { expect, onTestFinished, test, vi } from 'vitest';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { atPhase, dataOf, flashOne, releaseOf, smallApp } from '../support/flashing.ts';

const FILES = {
  'memory/记忆.md': '猫叫豆豆'.repeat(3000),
  'sessions/tg_4711.jsonl': '{"role":"user","content":"hi","ts":1}\n',
  'sessions/tg_ws_54.jsonl': '',
  'sessions/tg_ou_7d8a.jsonl': '',
};
const BUILT_IN = {
  'wifi_config/ssid': 'Attic',
  'wifi_config/password': 'open sesame',
  'llm_config/model': 'mine',
};

test('a 0.1.0 board with compiled-in settings is moved despite a pulled cable, and can go back', async () => {
  vi.stubEnv('TZ', 'Asia/Shanghai');
  onTestFinished(() => void vi.unstubAllEnvs());
  const app = await startApp();
  const board = await startBoard({ light: true, stock: '0.1.0', files: FILES, buildSettings: BUILT_IN });
  const { files } = dataOf(board);
  const [port, boardId] = [board.serial, board.id];
  const migrate = (settings) =>
    app.call('flash.migrate', { port, source: releaseOf(smallApp('2.0.0')), settings });

  expect(await app.call('flash.buildSecrets', { port })).toEqual([{ key: 'wifi.password', start: 'open' }]);
  await expect(migrate({})).rejects.toThrow('wifi.password');
  expect(board.counters.boots).toBe(1);

  const flashed = await flashOne(app, port, releaseOf(smallApp('2.0.0')));
  expect(flashed).toMatchObject({
    error: { message: expect.stringContaining('wifi.password, which would be lost') },
  });

  atPhase(app, 'writing', () => board.loaderFaults.plan('pulledCable', 14));
  await expect(migrate({ 'wifi.password': 'open sesame' })).rejects.toThrow('went away');
  const { boots } = board.counters;
  await board.powerOn();
  expect(board.counters.boots).toBe(boots);
  await expect(app.call('flash.backup', { port })).rejects.toThrow('cut off');

  const chats = [{ channel: 'telegram', chatId: '4711' }];
  expect(await migrate({})).toMatchObject({
    id: boardId,
    result: 'migrated',
    files: 4,
    chats: expect.arrayContaining(chats),
    notes: [expect.stringContaining('feishu.appId')],
  });
  expect(Object.values(dataOf(board).settings)).toContain('<+08>-8');
  expect(dataOf(board)).toMatchObject({ files, settings: BUILT_IN });
  expect(await app.call('fleet.list', {})).toMatchObject([
    { id: boardId, kind: 'managed', status: 'online', problem: null },
  ]);
  // That backup has none of the settings that were compiled in.
  await app.call('flash.restore', { port, boardId });
  expect(dataOf(board)).toMatchObject({ files, settings: BUILT_IN });
  await app.call('flash.allowChats', { boardId, chats });
  expect(board.settings.get('tg_config', 'allow')).toBe('4711');

  board.files.put('memory/later.md', 'learnt since');
  board.files.put(`memory/${'long'.repeat(8)}.md`, 'does not fit');
  const { notes } = await app.call('flash.backToStock', { port, boardId });
  expect(notes).toEqual([expect.stringContaining('longlong')]);
  expect(dataOf(board).files).toMatchObject({ ...files, 'memory/later.md': 'learnt since' });
  expect(await app.board(boardId)).toMatchObject({ kind: 'stock', status: 'online' });
});
