import { expect, test } from 'vitest';
import { readBuiltInBundle } from '../../app/simulator/virtual-image.ts';
import { HEARTBEAT_MS } from '../../firmware/protocol/constants.ts';
import { type BoardClient, connect, pair } from '../support/board-client.ts';
import { startBoard } from '../support/board.ts';

const FROM_START = { afterLog: 0, afterSample: 0, now: 0 };
const logsOf = (client: BoardClient) => client.notifications('telemetry').flatMap(({ logs }) => logs);
const samplesOf = (client: BoardClient) =>
  client.notifications('telemetry').flatMap(({ samples }) => samples);
const counting = (first: number, length: number) => Array.from({ length }, (_, index) => first + index);

test('nothing is sent before subscribe is answered, then all that is held, in order', async () => {
  const board = await startBoard();
  const client = await pair(board);
  const frames: { method?: string }[] = [];
  client.socket.on('message', (frame) => frames.push(JSON.parse(String(frame))));
  await Promise.all(counting(0, 150).map((index) => client.call('gpio.set', { pin: 4, level: index % 2 })));
  await board.advance(2 * HEARTBEAT_MS);
  await client.call('subscribe', FROM_START);

  await expect.poll(() => logsOf(client)).toEqual(board.logs());
  const flags = client.notifications('telemetry').map(({ more }) => more);
  expect(flags.slice(0, 2)).toEqual([true, undefined]);
  expect(frames.findIndex(({ method }) => method)).toBe(151);
  expect(samplesOf(client).map(({ seq }) => seq)).toEqual(counting(1, samplesOf(client).length));
  expect(samplesOf(client).length).toBeGreaterThanOrEqual(3);
});

test('a reconnect gets what it missed and nothing twice; numbers from an earlier boot get everything', async () => {
  const board = await startBoard({ light: true });
  const { credential, call } = await pair(board);
  const afterLog = board.logs().at(-1)!.seq;
  await call('gpio.set', { pin: 5, level: 1 });
  await board.advance(HEARTBEAT_MS);

  const client = await connect(board, credential);
  await client.call('subscribe', { afterLog, afterSample: 1, now: 0 });
  await expect
    .poll(() => logsOf(client))
    .toMatchObject([{ seq: afterLog + 1, text: 'Pin 5 set HIGH by test' }]);
  expect(samplesOf(client)[0]?.seq).toBe(2);

  const stale = await connect(board, credential);
  await stale.call('subscribe', { afterLog: 9999, afterSample: 9999, now: 0 });
  await expect.poll(() => [logsOf(stale)[0]?.seq, samplesOf(stale)[0]?.seq]).toEqual([1, 1]);
});

test('the ring holds ten minutes of samples, and a live view gets one a second', async () => {
  const board = await startBoard({ light: true });
  const client = await pair(board);
  await board.advance(15 * 60_000);
  const { uptimeMs } = await client.call('status');
  await client.call('subscribe', FROM_START);
  await expect.poll(() => samplesOf(client).length).toBeGreaterThanOrEqual(148);
  expect(samplesOf(client)[0]!.uptimeMs).toBeGreaterThan(uptimeMs - 10 * 60_000 - 2 * HEARTBEAT_MS);

  await client.call('heap.live', { on: true });
  await board.advance(20_000);
  await client.call('status');
  expect(samplesOf(client).filter((sample) => sample.uptimeMs > uptimeMs).length).toBeGreaterThanOrEqual(20);
});

test('an idle board wakes for little but its heartbeat', async () => {
  const counted = `;firmware = ((inner) => ({ ...inner, start(host) {
    const handle = inner.start(host);
    return (event, bytes) => { if (event.type === 'timer') host.log.write('D', 'wake', ''); handle(event, bytes); };
  } }))(firmware);`;
  const board = await startBoard({ bundle: (await readBuiltInBundle()) + counted });
  await board.advance(25 * HEARTBEAT_MS);
  const wakes = board.logs().filter(({ tag }) => tag === 'wake');
  expect(wakes.length).toBeGreaterThanOrEqual(24);
  expect(wakes.length).toBeLessThanOrEqual(wakes.at(-1)!.uptimeMs / HEARTBEAT_MS + 3);
});

test("a board takes the app's time only while it has none", async () => {
  const board = await startBoard({ light: true, clock: 'unset' });
  const client = await pair(board);
  const timesSet = () => board.logs().filter(({ tag }) => tag === 'clock').length;
  await client.call('subscribe', { ...FROM_START, now: 5000 });
  expect(timesSet()).toBe(0);
  await client.call('subscribe', { ...FROM_START, now: Date.UTC(2027, 0, 1) });
  await client.call('subscribe', { ...FROM_START, now: Date.UTC(2030, 0, 1) });
  expect(timesSet()).toBe(1);
});

test('pins are read without change, set with a notification, and refused when blocked', async () => {
  const board = await startBoard({ light: true });
  const client = await pair(board);
  await client.call('subscribe', FROM_START);
  const high = { pin: 4, mode: 'output', level: 1, blocked: null, changed: expect.any(Object) };
  expect(await client.call('gpio.set', { pin: 4, level: 1 })).toEqual(high);
  const { pins } = await client.call('gpio.list');
  expect(pins.filter(({ blocked }) => !blocked).map(({ pin }) => pin)).toEqual([
    ...counting(1, 18),
    21,
    38,
    46,
  ]);
  expect(board.pins.read(4)).toEqual({ mode: 'output', level: 1 });
  expect(client.notifications('gpio.changed')).toEqual([high]);

  await expect(client.call('gpio.set', { pin: 19, level: 1 })).rejects.toThrow('reserved for ESP32-S3 USB');
  await expect(client.call('gpio.set', { pin: 40, level: 1 })).rejects.toThrow('not in allowed list');
  await client.call('settings.set', { values: { 'gpio.allowed': '40' } });
  expect(await client.call('gpio.set', { pin: 40, level: null })).toMatchObject({ mode: 'input' });
});
