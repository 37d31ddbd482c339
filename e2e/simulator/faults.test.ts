import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { connectProbe, runOn, startProbe } from './probe.ts';

/** Long enough for a packet on loopback to have had its effect, had one been sent. */
async function turns() {
  for (let count = 0; count < 50; count++) await nextTurn();
}

test('after a power cut a connection stays silent, and is reset once the board is back', async () => {
  const board = await startProbe({ light: true });
  const { socket, send } = await connectProbe(board);
  const heard: unknown[] = [];
  socket.on('message', (message) => heard.push(message));
  board.cutPower();
  send(() => 1);
  await turns();
  expect([socket.readyState, heard]).toEqual([WebSocket.OPEN, []]);
  const closed = once(socket, 'close');
  await board.powerOn();
  expect((await closed)[0]).toBe(1006);
});

test('a server that the board has called hears nothing of a power cut either', async () => {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const board = await startProbe({ light: true });
  const called = once(server, 'connection');
  const { port } = server.address() as AddressInfo;
  await runOn(board, `(host) => host.sockets.connect('ws://127.0.0.1:${port}/', null)`);
  const [caller] = await called;
  await once(caller, 'data');
  await board.reset();
  await turns();
  expect([caller.readableEnded, caller.destroyed]).toEqual([false, false]);
  caller.write('anyone there?');
  expect((await once(caller, 'error'))[0].code).toBe('ECONNRESET');
});

test('a board comes back at another port', async () => {
  const board = await startProbe({ light: true });
  const old = board.port;
  await board.powerOn({ port: 0 });
  expect(board.port).not.toBe(old);
  expect(await runOn(board, (host) => host.system.boot().id)).toBe(board.id);
});

test('a frozen link delays traffic and loses none', async () => {
  const board = await startProbe({ light: true });
  const { run } = await connectProbe(board);
  board.freezeLink();
  const answer = run((host) => host.gpio.drive(4, 1));
  await turns();
  expect(board.pins.read(4).level).toBe(0);
  board.unfreezeLink();
  await answer;
  expect(board.pins.read(4).level).toBe(1);
});

test.each([false, true])(
  'a cut at a write leaves half of it, and nothing after it (light: %s)',
  async (light) => {
    const board = await startProbe({ light });
    const cut = board.cutPowerAtWrite(2);
    (await connectProbe(board)).send(({ files, utf8, gpio, settings }) => {
      for (const path of ['first', 'second', 'third']) files.append(path, utf8.encode('abcd'));
      settings.set('probe', 'late', 'string', 'x');
      gpio.drive(4, 1);
    });
    await cut;
    await board.powerOn();
    expect(['first', 'second', 'third'].map((path) => board.files.text(path))).toEqual([
      'abcd',
      'ab',
      undefined,
    ]);
    expect([board.settings.get('probe', 'late'), board.pins.read(4).mode]).toEqual([null, 'unset']);
  },
);

test('a full flash takes what fits and says so', async () => {
  const board = await startProbe({ light: true, files: { notes: '' } });
  board.fillFlash(502);
  const code = await runOn(board, ({ files }) => {
    try {
      return files.append('notes', new Uint8Array(1000));
    } catch (error) {
      return (error as { code: string }).code;
    }
  });
  expect([code, board.files.get('notes')?.length]).toEqual(['full', 502]);
});

test('a board without a time server has no clock until it is told the time', async () => {
  const board = await startProbe({ light: true, clock: 'unset' });
  const { run } = await connectProbe(board);
  expect(await run((host) => host.clock.now())).toBe(0);
  await run((host) => host.clock.set(1e12));
  await board.advance(3_600_000);
  expect(((await run((host) => host.clock.now())) - 1e12) / 3_600_000).toBeCloseTo(1, 1);
});

test('joining Wi-Fi is retried with back-off until it works', async () => {
  const outcomes = ['not-found', 'wrong-password', 'connected'] as const;
  let attempts = 0;
  const bundle = `var firmware = { start(host) {
    host.network.join('home', 'secret');
    return (event) => host.log.write('I', 'wifi', event.reason ?? event.type);
  } };`;
  const board = await startProbe({ light: true, bundle, joinWifi: () => outcomes[Math.min(attempts++, 2)]! });
  await board.advance(60_000);
  board.dropWifi();
  await board.advance(60_000);
  const events = board.logs().flatMap(({ tag, text }) => (tag === 'wifi' ? [text] : []));
  expect(events).toEqual(['not-found', 'wrong-password', 'network-up', 'lost', 'network-up']);
});

test('a paced board pays for its flash work, and does not hold up its neighbour', async () => {
  const [slow, other] = await Promise.all([1, 2].map(() => startProbe({ light: true, paced: true })));
  let answered = false;
  const { run } = await connectProbe(slow!);
  // Five minutes of scanning, which the test does not wait out.
  void run((host) => {
    for (let count = 0; count < 2000; count++) host.files.list();
    host.gpio.drive(4, 1);
  }).then(
    () => (answered = true),
    () => undefined,
  );
  await expect.poll(() => slow!.pins.read(4).level).toBe(1);
  expect(await runOn(other!, () => 'here')).toBe('here');
  expect(answered).toBe(false);
});
