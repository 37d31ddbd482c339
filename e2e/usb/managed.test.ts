import { expect, test } from 'vitest';
import { startModel } from '../stand-ins/model.ts';
import { startBoard } from '../support/board.ts';
import { base64, startApp } from '../support/engine.ts';
import { addImage, rollOut, standings } from '../support/rollout.ts';
import { createHub } from '../support/usb.ts';

test('a managed board does everything over USB, and its pairing then works on the network', async () => {
  const hub = createHub();
  const [board, app, model] = await Promise.all([
    startBoard({ pairable: false }),
    startApp({ portSystem: hub.system }),
    startModel(),
  ]);
  const boardId = board.id;
  const port = '/virtual/ttyACM0';
  hub.plug(port, board);
  expect(await app.call('usb.adopt', { port })).toMatchObject({ id: boardId, kind: 'managed', onUsb: true });
  await app.call('usb.adopt', { port });
  expect(
    (await app.call('usb.run', { boardId, line: 'pairing_list' })).output.trim().split('\n'),
  ).toHaveLength(1);

  await app.call('settings.set', { boardId, values: { 'llm.baseUrl': model.url, 'llm.apiKey': 'key' } });
  expect((await app.call('chat.send', { boardId, text: '你好' })).reply).toBe('echo: 你好');
  const data = Buffer.alloc(70_000, 'line\r\n\0');
  await app.call('files.write', { boardId, path: 'big.bin', data: base64(data) });
  expect(board.files.get('big.bin')?.equals(data)).toBe(true);
  await app.call('gpio.set', { boardId, pin: 4, level: 1 });
  expect(board.pins.read(4).level).toBe(1);

  await hub.unplug(port);
  await expect.poll(() => app.board(boardId)).toMatchObject({ status: 'online', onUsb: false });
  expect(board.counters.boots).toBe(1);
});

test('a board with no Wi-Fi is followed through a reboot and to a new port name, and no other port is opened', async () => {
  const hub = createHub();
  const options = { light: true, joinWifi: () => 'not-found' as const };
  const [board, stranger, app] = await Promise.all([
    startBoard(options),
    startBoard(options),
    startApp({ portSystem: hub.system }),
  ]);
  hub.plug('/virtual/ttyACM0', board);
  const { ports } = await app.call('usb.ports', {});
  expect(ports).toMatchObject([{ chip: 'ESP32 USB Serial/JTAG', boardId: board.id, memberId: null }]);
  expect(hub.opened).toEqual([]);
  await app.call('usb.adopt', { port: '/virtual/ttyACM0' });

  const boots = () => app.call('logs.query', { boardIds: [board.id], search: 'starts', limit: 9 });
  await expect.poll(boots).toHaveLength(1);
  await board.reset();
  await expect.poll(boots).toHaveLength(2);

  await hub.unplug('/virtual/ttyACM0');
  await app.untilStatus(board.id, 'offline');
  hub.opened.length = 0;
  hub.plug('/virtual/ttyACM0', stranger);
  hub.plug('/virtual/ttyACM1', board);
  await expect.poll(() => app.board(board.id)).toMatchObject({ status: 'online', port: '/virtual/ttyACM1' });
  expect(new Set(hub.opened)).toEqual(new Set(['/virtual/ttyACM1']));
});

test('a board with no Wi-Fi is updated over USB, and the new image is confirmed', async () => {
  const [board, app] = await Promise.all([
    startBoard({ light: true, joinWifi: () => 'not-found' }),
    startApp(),
  ]);
  await app.call('usb.adopt', { port: board.serial });
  const sha256 = await addImage(app, { version: '1.1.0' });
  expect(standings(await rollOut(app, { sha256, boardIds: [board.id] }))).toEqual(['updated']);
  expect(await app.board(board.id)).toMatchObject({ version: '1.1.0', onUsb: true, problem: null });
});
