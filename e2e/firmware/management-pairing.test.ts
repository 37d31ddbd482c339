import { once } from 'node:events';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { BOARD_ERRORS } from '../../firmware/protocol/errors.ts';
import type { BoardMethod } from '../../firmware/protocol/methods.ts';
import { connect, pair } from '../support/board-client.ts';
import { startBoard } from '../support/board.ts';

const refusal = (kind: keyof typeof BOARD_ERRORS) => ({ code: BOARD_ERRORS[kind] });

/** The type makes this list follow the protocol. */
const CLOSED_METHODS: Record<Exclude<BoardMethod, 'hello' | 'pair' | 'auth'>, 0> = {
  status: 0,
  heap: 0,
  subscribe: 0,
  'heap.live': 0,
  'files.list': 0,
  'files.changes': 0,
  'files.read': 0,
  'files.remove': 0,
  'files.write': 0,
  'files.synced': 0,
  'settings.get': 0,
  'settings.set': 0,
  'gpio.list': 0,
  'gpio.set': 0,
  'gpio.toggle': 0,
  'gpio.pulse': 0,
  'gpio.configure': 0,
  'chat.send': 0,
  'chat.stop': 0,
  'chat.outcome': 0,
  'inbox.list': 0,
  'inbox.answer': 0,
  'update.begin': 0,
  'update.hashes': 0,
  'update.write': 0,
  'update.finish': 0,
  'update.confirm': 0,
  'update.reject': 0,
};

test('an unpaired client learns the id and version, is refused all else, hears nothing and is dropped', async () => {
  const board = await startBoard({ version: '1.2.3' });
  const owner = await pair(board);
  const stranger = await connect(board);
  expect(await stranger.call('hello')).toEqual({ id: board.id, version: '1.2.3', protocol: 1 });
  await expect(stranger.call('auth', { credential: 'f'.repeat(64) })).rejects.toMatchObject(
    refusal('unpaired'),
  );
  const params = { afterLog: 0, afterSample: 0, now: 0, pin: 4, level: 1 };
  const answers = await Promise.allSettled(
    Object.keys(CLOSED_METHODS).map((method) => stranger.call(method as BoardMethod, params)),
  );
  for (const answer of answers) expect(answer).toMatchObject({ reason: refusal('unpaired') });
  expect(board.pins.read(4).mode).toBe('unset');

  const heard: unknown[] = [];
  stranger.socket.on('message', (message) => heard.push(message));
  await owner.call('gpio.set', { pin: 4, level: 1 });
  await board.advance(8000);
  expect(await stranger.closed).toMatchObject({ code: 1008 });
  expect(heard).toEqual([]);
  expect(await owner.call('status')).toMatchObject({ id: board.id });
});

test('an unpaired client may not send a large message, and a web page may send none', async () => {
  const board = await startBoard({ light: true });
  const stranger = await connect(board);
  await expect(stranger.call('hello', { padding: 'x'.repeat(2000) })).rejects.toThrow('closed');

  const page = new WebSocket(`wss://${board.host}:${board.port}/`, {
    rejectUnauthorized: false,
    origin: 'https://example.test',
  });
  const [code, reason] = await once(page, 'close');
  expect([code, String(reason)]).toEqual([1008, 'Web pages may not manage a board.']);
});

test('BOOT opens pairing for a minute and one computer, and only on a board that has none', async () => {
  const board = await startBoard({ light: true, pairable: false });
  await expect(pair(board)).rejects.toMatchObject(refusal('pairing-closed'));
  board.pressBoot();
  await expect.poll(() => board.logs().at(-1)?.text).toBe('Open for 60 s');
  await board.advance(60_000);
  await expect(pair(board)).rejects.toMatchObject(refusal('pairing-closed'));

  board.pressBoot();
  const { credential } = await pair(board);
  await expect(pair(board)).rejects.toMatchObject(refusal('pairing-closed'));
  board.pressBoot();
  await connect(board, credential);
  await expect(pair(board)).rejects.toThrow('paired already');
  await board.reset();
  board.pressBoot();
  await expect(pair(board)).rejects.toThrow('paired already');
});

test('a credential that was lost before its first use does not shut BOOT out, and is replaced', async () => {
  const board = await startBoard({ light: true, pairable: false });
  board.pressBoot();
  const lost = await pair(board);
  board.pressBoot();
  await connect(board, (await pair(board)).credential);
  await lost.closed;
  await expect(connect(board, lost.credential)).rejects.toMatchObject(refusal('unpaired'));
});

test('a first use that cannot be noted, as the settings are full, lets the owner in and still shuts BOOT out', async () => {
  const board = await startBoard({ light: true, pairable: false });
  board.pressBoot();
  const { credential } = await pair(board);
  expect(() => {
    for (let key = 0; ; key++)
      board.settings.set('other', `k${key}`, 'string', 'x'.repeat(key < 4 ? 3000 : 1));
  }).toThrow('no room');
  await connect(board, credential);
  board.pressBoot();
  await expect(pair(board)).rejects.toThrow('paired already');
});

test('several pairings survive a power cut, stored and logged without their credentials', async () => {
  const board = await startBoard({ light: true });
  const credentials = [(await pair(board, 'Laptop')).credential, (await pair(board, '教室')).credential];
  const kept = board.settings.get('mimi_state', 'pairings') + JSON.stringify(board.logs());
  expect(kept).toContain('教室');
  await board.reset();
  for (const credential of credentials) {
    expect(kept).not.toContain(credential);
    await (await connect(board, credential)).call('gpio.set', { pin: 4, level: 1 });
  }
  expect(
    board
      .logs()
      .filter(({ tag }) => tag === 'gpio')
      .map(({ text }) => text),
  ).toEqual(['Pin 4 set HIGH by Laptop', 'Pin 4 set HIGH by 教室']);
});

test('bad messages and parameters get an error that names the cause, and the link lives on', async () => {
  const client = await pair(await startBoard({ light: true }));
  for (const frame of ['{', '[]', '{"jsonrpc":"2.0","id":{},"method":"status"}', Buffer.from([9, 0, 0, 0])]) {
    client.socket.send(frame);
    const [answer] = await once(client.socket, 'message');
    expect(JSON.parse(String(answer))).toMatchObject({ id: null, error: refusal('bad-message') });
  }
  await expect(client.call('constructor' as BoardMethod)).rejects.toMatchObject(refusal('unknown-method'));
  await expect(client.call('gpio.set', { pin: '4', level: 1 })).rejects.toThrow(
    'params.pin must be a whole number',
  );
  await expect(client.call('gpio.set', { pin: 4 })).rejects.toThrow('params.level must be 0 or 1 or null');
  await expect(client.call('files.synced', { files: [{}] })).rejects.toThrow('params.files[0].path');
  await expect(client.call('settings.set', { values: { timezone: 8 } })).rejects.toMatchObject(
    refusal('invalid'),
  );
  expect(await client.call('status', { fromANewerApp: true })).toMatchObject({ safeMode: false });
});
