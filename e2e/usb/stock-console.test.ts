import { expect, test } from 'vitest';
import { openConsole } from '../support/board-console.ts';
import { startApp } from '../support/engine.ts';
import { startStockBoard, startWiredStock } from '../support/usb.ts';

test('a stock board gives its heap, logs and notices, and a reboot is followed', async () => {
  const { app, board, boardId } = await startWiredStock();
  const codes = async () => (await app.board(boardId))?.notices.map(({ code }) => code);
  expect(await app.board(boardId)).toMatchObject({ kind: 'stock', status: 'online', onUsb: true });
  expect(board.counters.boots).toBe(1);
  expect(await app.call('heap.read', { boardId })).toMatchObject({
    totalFree: 8_352_000,
    psramLargest: null,
  });
  expect(await codes()).toEqual(['open-portal', 'retiring-model']);
  await app.call('settings.set', { boardId, values: { 'llm.model': 'claude-opus-4-6' } });
  expect(await codes()).toEqual(['open-portal']);
  await expect(app.call('chat.send', { boardId, text: 'hi' })).rejects.toThrow('Wi-Fi only');

  await board.reset();
  const logged = (search: string) => app.call('logs.query', { boardIds: [boardId], search, limit: 9 });
  await expect.poll(() => logged('All services started')).toHaveLength(1);
  await board.advance(500);
  expect((await app.call('usb.run', { boardId, line: 'wifi_status' })).output).toMatch(
    /^WiFi connected: yes\n/,
  );
  const { points } = await app.call('heap.history', {
    boardId,
    from: 0,
    to: Date.now() + 9000,
    maxPoints: 99,
  });
  expect(points.length).toBeGreaterThan(0);
});

test('a relay stays on through linking, listing and syncing, until its pin is released', async () => {
  const [board, app] = await Promise.all([startStockBoard(), startApp()]);
  board.pins.set(4, 1);
  const { id: boardId } = await app.call('usb.adopt', { port: board.serial });
  expect((await app.call('gpio.list', { boardId }))[4]).toMatchObject({ mode: 'unset', level: null });
  await app.call('files.sync', { boardId });
  await app.call('gpio.set', { boardId, pin: 5, level: 1 });
  expect((await app.call('gpio.list', { boardId }))[5]).toMatchObject({ mode: 'output', level: 1 });
  expect([4, 5].map((pin) => board.pins.read(pin))).toEqual(Array(2).fill({ mode: 'output', level: 1 }));

  await expect(app.call('gpio.set', { boardId, pin: 19, level: 1 })).rejects.toThrow('reserved');
  expect(await app.call('gpio.set', { boardId, pin: 4, level: null })).toMatchObject({ mode: 'input' });
  expect(board.pins.read(4).mode).toBe('input');
});

test.each(['0.1.0', 'latest'] as const)('on %s, a setting arrives exactly or not at all', async (stock) => {
  const buildSettings = { 'tg_config/bot_token': '123:built-in' };
  const { app, board, boardId } = await startWiredStock({ stock, buildSettings, stockChatter: true });
  const set = (values: Record<string, string>) => app.call('settings.set', { boardId, values });
  const password = '-a "b" \\n\\';
  const settings = await set({ 'wifi.ssid': 'my net', 'wifi.password': password, 'llm.apiKey': 'short' });
  expect(board.settings.get('wifi_config', 'password')).toBe(password);
  expect(settings).toContainEqual({ key: 'wifi.ssid', value: 'my net', secret: false, isDefault: false });
  expect(settings).toContainEqual({
    key: 'telegram.token',
    value: '********',
    secret: true,
    isDefault: true,
  });
  expect(JSON.stringify(settings)).not.toContain('short');

  for (const [values, cause] of [
    [{ 'wifi.ssid': '我家', 'wifi.password': 'x' }, 'outside ASCII'],
    [{ 'wifi.ssid': 's'.repeat(32), 'wifi.password': 'x' }, 'stock loads 31'],
    [{ 'wifi.ssid': 'alone' }, 'wifi.password too'],
    [{ 'llm.apiKey': 'k'.repeat(250) }, stock === 'latest' ? '255 characters' : 'stock loads 127'],
    [{ timezone: 'UTC' }, 'no setting timezone'],
  ] as const) {
    await expect(set({ 'llm.model': 'changed', ...values })).rejects.toThrow(cause);
  }
  await expect(app.call('usb.run', { boardId, line: 'set_model 模型x' })).rejects.toThrow('outside ASCII');
  expect(board.settings.get('llm_config', 'model')).toBeNull();
  expect(board.settings.get('wifi_config', 'ssid')).toBe('my net');
});

test('a line that someone left half typed is not run', async () => {
  const [board, app] = await Promise.all([startStockBoard(), startApp()]);
  const terminal = await openConsole(board);
  terminal.write('config_reset');
  await expect.poll(terminal.text).toContain('config_reset');
  await app.call('usb.adopt', { port: board.serial });
  expect(board.settings.get('wifi_config', 'ssid')).toBe('Virtual network');
});

test('a console that another terminal left in smart mode, blocked, is freed and driven', async () => {
  const [board, app] = await Promise.all([startStockBoard(), startApp()]);
  const terminal = await openConsole(board);
  terminal.socket.on('data', (bytes) => bytes.includes('\x1b[5n') && terminal.write('\x1b[0n'));
  await expect
    .poll(async () => terminal.text().includes('\x1b[6n') || void (await board.reset()), { interval: 700 })
    .toBe(true);
  const { id: boardId } = await app.call('usb.adopt', { port: board.serial });
  expect(await app.call('files.sync', { boardId })).toMatchObject({ files: 4 });
  expect((await app.call('usb.run', { boardId, line: 'set_model m' })).output).toBe('Model set.\n');
});
