import { expect, test } from 'vitest';
import { connect, pair } from '../support/board-client.ts';
import { startBoard } from '../support/board.ts';

test('a scan gives each network once, the strongest first, and names enterprise ones', async () => {
  const point = (ssid: string, rssi: number, auth: number) => ({ ssid, rssi, auth, channel: 1 });
  const accessPoints = [
    point('eduroam', -70, 5),
    point('', -30, 3),
    point('教室', -80, 3),
    point('教室', -40, 3),
  ];
  const client = await pair(await startBoard({ light: true, accessPoints }));
  expect((await client.call('wifi.scan', {})).networks).toEqual([
    { ssid: '教室', rssi: -40, security: 'password' },
    { ssid: 'eduroam', rssi: -70, security: 'enterprise' },
  ]);
});

test('a change is refused if another got to one of its settings first, also across a reboot', async () => {
  const board = await startBoard({ light: true });
  let client = await pair(board);
  const { settings } = await client.call('settings.set', { values: { 'llm.apiKey': 'first' } });
  const base = { 'llm.apiKey': settings.find(({ key }) => key === 'llm.apiKey').revision };
  await client.call('settings.set', { values: { 'llm.model': 'unrelated' } });
  await board.reset();
  client = await connect(board, client.credential);
  await client.call('settings.set', { values: { 'llm.apiKey': 'second' }, base });
  await client.call('settings.set', { values: { 'llm.apiKey': 'second' }, base });
  await expect(client.call('settings.set', { values: { 'llm.apiKey': 'third' }, base })).rejects.toThrow(
    'Someone else has changed llm.apiKey.',
  );
  expect(board.settings.get('llm_config', 'api_key')).toBe('second');
});

test('blinking leaves the pin undriven, and never touches an output', async () => {
  const board = await startBoard({ light: true });
  const client = await pair(board);
  await client.call('gpio.set', { pin: 4, level: 1 });
  await expect(client.call('blink', { pin: 4 })).rejects.toThrow('left alone');
  await client.call('blink', { pin: 48 });
  const seen = new Set<string>();
  for (let step = 0; step < 45; step++) {
    seen.add(board.pins.read(48).mode);
    await board.advance(250);
  }
  expect([...seen].sort()).toEqual(['input', 'output']);
  expect([board.pins.read(48).mode, board.pins.read(4)]).toEqual(['input', { mode: 'output', level: 1 }]);
});
