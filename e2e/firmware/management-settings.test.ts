import { expect, test } from 'vitest';
import { type BoardClient, connect, pair } from '../support/board-client.ts';
import { startBoard, type TestBoard } from '../support/board.ts';

async function valuesOf(client: BoardClient) {
  const { settings } = await client.call('settings.get');
  return Object.fromEntries(settings.map(({ key, value }) => [key, value]));
}

test("stock's settings are read in place, and secrets are never shown or logged", async () => {
  const board = await startBoard({
    settings: [
      { namespace: 'llm_config', key: 'api_key', value: 'sk-from-stock' },
      { namespace: 'llm_config', key: 'provider', value: 'claude' },
      { namespace: 'proxy_config', key: 'port', type: 'u16', value: '7897' },
    ],
  });
  const client = await pair(board);
  const answer = await client.call('settings.set', { values: { 'search.braveKey': ' brave-secret\r\n' } });
  expect(board.settings.get('search_config', 'api_key')).toBe('brave-secret');
  expect(JSON.stringify([answer, board.logs()])).not.toMatch(/sk-from|brave-secret/);
  expect(await valuesOf(client)).toMatchObject({
    'llm.apiKey': '********',
    'llm.provider': 'anthropic',
    'llm.model': 'claude-opus-4-6',
    'proxy.port': '7897',
    'telegram.token': '',
  });
});

test('one bad value refuses them all', async () => {
  const client = await pair(await startBoard({ light: true }));
  const before = await valuesOf(client);
  await expect(
    client.call('settings.set', { values: { 'llm.model': 'new', 'proxy.port': '70000' } }),
  ).rejects.toThrow('proxy.port must be a whole number from 1 to 65535.');
  expect(await valuesOf(client)).toEqual(before);
});

test.each([
  [{ 'llm.baseUrl': 'http://127.0.0.1:9' }, null],
  [{ 'llm.provider': 'openai' }, null],
  [{ 'llm.baseUrl': 'https://API.anthropic.com/' }, 'old'],
  [{ 'llm.provider': 'openai', 'llm.baseUrl': 'https://api.anthropic.com' }, 'old'],
  [{ 'llm.baseUrl': 'http://127.0.0.1:9', 'llm.apiKey': 'new' }, 'new'],
])('setting %j leaves the key %j', async (values, key) => {
  const board = await startBoard({
    light: true,
    settings: [{ namespace: 'llm_config', key: 'api_key', value: 'old' }],
  });
  await (await pair(board)).call('settings.set', { values });
  expect(board.settings.get('llm_config', 'api_key')).toBe(key);
});

test("no power cut leaves one URL with another's key", async () => {
  for (const write of [1, 2, 3]) {
    const board = await startBoard({
      light: true,
      settings: [{ namespace: 'llm_config', key: 'api_key', value: 'old' }],
    });
    const client = await pair(board);
    const cut = board.cutPowerAtWrite(write);
    client
      .call('settings.set', { values: { 'llm.apiKey': 'new', 'llm.baseUrl': 'http://127.0.0.1:9' } })
      .catch(() => {});
    await cut;
    const moved = board.settings.get('llm_config', 'base_url') !== null;
    expect(board.settings.get('llm_config', 'api_key')).not.toBe(moved ? 'old' : 'new');
  }
});

async function boardAtHome() {
  const networks: Record<string, string> = { home: ' edge spaces ', 学校: 'say "hi"' };
  const attempts: string[] = [];
  const board = await startBoard({
    light: true,
    settings: [
      { namespace: 'wifi_config', key: 'ssid', value: 'home' },
      { namespace: 'wifi_config', key: 'password', value: networks.home! },
    ],
    joinWifi(ssid, password) {
      attempts.push(ssid);
      return networks[ssid] === password ? 'connected' : 'wrong-password';
    },
  });
  return { board, attempts, client: await pair(board) };
}

const storedWifi = (board: TestBoard) =>
  ['ssid', 'password'].map((key) => board.settings.get('wifi_config', key));

test('Wi-Fi credentials that work are kept, and are what a later mistake falls back to', async () => {
  const { board, attempts, client } = await boardAtHome();
  await client.call('settings.set', { values: { 'wifi.ssid': '学校', 'wifi.password': 'say "hi"' } });
  await board.advance(120_000);
  expect(attempts).toEqual(['home', '学校']);

  const atSchool = await connect(board, client.credential);
  await atSchool.call('settings.set', { values: { 'wifi.password': 'mistyped' } });
  await board.advance(120_000);
  expect(storedWifi(board)).toEqual(['学校', 'say "hi"']);
});

test.each([false, true])(
  'a wrong Wi-Fi password is dropped for the old, with a notice (power cut: %s)',
  async (cut) => {
    const { board, client } = await boardAtHome();
    await client.call('settings.set', { values: { 'wifi.password': 'mistyped' } });
    if (cut) await board.reset();
    await board.advance(30_000);
    expect(storedWifi(board)).toEqual(['home', ' edge spaces ']);

    await board.reset();
    const back = await connect(board, client.credential);
    const { items } = await back.call('inbox.list');
    expect(items).toMatchObject([
      { kind: 'notice', text: expect.stringContaining('the password was refused') },
    ]);
    await back.call('subscribe', { afterLog: 0, afterSample: 0, now: 0 });
    await back.call('inbox.answer', { id: items[0]!.id, approve: true });
    expect(back.notifications('status')).toMatchObject([{ inboxSize: 0 }]);
  },
);
