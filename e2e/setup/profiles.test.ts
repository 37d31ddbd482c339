import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pair } from '../support/board-client.ts';
import { startBoard } from '../support/board.ts';
import { base64, startApp, startPaired } from '../support/engine.ts';
import { joinWifi, plugIn, WIFI } from '../support/roster.ts';

const KEY = 'sk-never-in-clear';

test('a profile is previewed, applied, and shows a secret that was changed elsewhere as drift', async () => {
  const { app, board, boardId } = await startPaired();
  await app.call('skills.save', { name: 'maths', data: base64('# Maths\n') });
  const settings = { 'llm.apiKey': ` ${KEY}\n`, timezone: 'Asia/Shanghai' };
  await app.call('profiles.save', { name: 'Lab', settings, skills: ['maths'] });
  const apply = (dryRun: boolean) => app.call('profiles.apply', { name: 'lab', boardIds: [boardId], dryRun });
  const changes = [
    { key: 'llm.apiKey', from: '', to: '********' },
    { key: 'timezone', from: 'UTC0', to: '<+08>-8' },
  ];
  expect(await apply(true)).toMatchObject([
    { state: 'planned', settings: changes, files: ['skills/maths.md'] },
  ]);
  expect(board.settings.get('llm_config', 'api_key')).toBeNull();
  expect(await apply(false)).toMatchObject([{ state: 'applied' }]);
  expect([board.settings.get('llm_config', 'api_key'), board.files.text('skills/maths.md')]).toEqual([
    KEY,
    '# Maths\n',
  ]);
  expect(await app.call('profiles.drift', { name: 'Lab' })).toEqual([]);

  await (await pair(board)).call('settings.set', { values: { 'llm.apiKey': 'sk-other' } });
  await expect
    .poll(() => app.call('profiles.drift', { name: 'Lab' }))
    .toMatchObject([{ boardId, settings: [{ key: 'llm.apiKey' }], files: [] }]);

  const moved = await app.call('profiles.save', {
    name: 'Lab',
    settings: { 'llm.baseUrl': 'https://other.test' },
  });
  expect(Object.keys(moved.settings)).toEqual(['timezone', 'llm.baseUrl']);
});

test('a board that is away gets a change when it returns, unless another computer got there first', async () => {
  const { app: first, board: plain } = await startPaired();
  const contested = await startBoard({ light: true });
  await first.adopt(contested);
  const boardIds = [plain.id, contested.id];
  await first.call('settings.change', { boardIds, values: { 'llm.model': 'old' } });
  await Promise.all([plain, contested].map((board) => board.cutPower()));
  let app = await first.restart();
  const changes = await app.call('settings.change', { boardIds, values: { 'llm.apiKey': KEY } });
  expect(changes.map(({ state }) => state)).toEqual(['queued', 'queued']);

  app = await app.restart();
  for (const name of globSync('fleet.db*', { cwd: app.dataFolder }))
    expect(readFileSync(join(app.dataFolder, name)).includes(KEY)).toBe(false);
  contested.settings.set('llm_config', 'base_url', 'string', 'https://elsewhere.test');
  await Promise.all([plain.powerOn(), contested.powerOn()]);
  await expect
    .poll(() => app.call('settings.queued', {}))
    .toMatchObject([{ boardId: contested.id, problem: expect.stringContaining('llm.baseUrl') }]);
  expect([plain, contested].map((board) => board.settings.get('llm_config', 'api_key'))).toEqual([KEY, null]);
  await app.call('settings.resolve', { boardId: contested.id, keep: 'mine' });
  expect(contested.settings.get('llm_config', 'api_key')).toBe(KEY);
  expect(await app.call('settings.queued', {})).toEqual([]);
});

test('a wrong Wi-Fi password pushed to the fleet strands no board, and a bot is never shared', async () => {
  const app = await startApp();
  const settings = Object.entries(WIFI).map(([name, value]) => ({
    namespace: 'wifi_config',
    key: name.slice(5),
    value,
  }));
  const boards = await Promise.all([1, 2].map(() => startBoard({ light: true, joinWifi, settings })));
  for (const board of boards) await expect.poll(() => app.adopt(board)).toBeDefined();
  const boardIds = boards.map(({ id }) => id);
  const change = (values: Record<string, string>, ids = boardIds) =>
    app.call('settings.change', { boardIds: ids, values });

  await expect(change({ 'telegram.token': '1:a' })).rejects.toThrow('would share one Telegram bot token');
  await change({ 'telegram.token': '1:a' }, boardIds.slice(0, 1));
  await expect(change({ 'telegram.token': ' 1:a\n' }, boardIds.slice(1))).rejects.toThrow('would share');
  await expect(change({ 'wifi.ssid': '' })).rejects.toThrow('out of reach');
  await expect(
    app.call('settings.set', { boardId: boardIds[0], values: { 'wifi.ssid': '' } }),
  ).rejects.toThrow('out of reach');
  await expect(app.call('profiles.save', { name: 'p', settings: { 'wifi.ssid': '\n' } })).rejects.toThrow(
    'out of reach',
  );
  await expect(change({ 'wifi.ssid': '班'.repeat(11) })).rejects.toThrow(
    '33 bytes long, and the limit is 32',
  );

  expect(await change({ 'wifi.password': 'mistyped-1' })).toMatchObject([
    { state: 'applied' },
    { state: 'applied' },
  ]);
  for (const board of boards) {
    await expect
      .poll(() => board.advance(1000).then(() => board.settings.get('wifi_config', 'password')))
      .toBe(WIFI['wifi.password']);
  }
  for (const boardId of boardIds) {
    await expect
      .poll(async () => (await app.call('inbox.list', { boardId }))[0]?.text)
      .toContain('password was refused');
  }
});

test.each([
  ['pasted', 'Lab', 'open sesame'],
  ['real', ' Lab ', 'open sesame '],
])('a board joins with a profile whose Wi-Fi values have %s spaces', async (_kind, ssid, password) => {
  const { app, board, boardId } = await plugIn({
    joinWifi: (name, secret) =>
      name !== ssid ? 'not-found' : secret === password ? 'connected' : 'wrong-password',
  });
  const settings = { 'wifi.ssid': ' Lab \r\n', 'wifi.password': '\nopen sesame \n ', 'llm.apiKey': ' k \n' };
  await app.call('profiles.save', { name: 'p', settings });
  await app.call('profiles.apply', { name: 'p', boardIds: [boardId] });
  await expect
    .poll(() => board.advance(500).then(() => board.settings.get('mimi_state', 'wifi_proven')))
    .toContain('Lab');
  expect(board.settings.get('llm_config', 'api_key')).toBe('k');
  expect(await app.call('profiles.drift', { name: 'p' })).toEqual([]);
});
