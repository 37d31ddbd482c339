import { expect, test } from 'vitest';
import type { TestBoard } from '../support/board.ts';
import { bootReport, connectProbe, crash, resetBy, runOn, startProbe } from './probe.ts';

const mode = (board: TestBoard) => board.logs().find(({ tag }) => tag === 'probe')?.text;

test('the third crash in a row starts management only, and a restart ends that', async () => {
  const board = await startProbe();
  await crash(board);
  await crash(board);
  expect(mode(board)).toBe('normal');
  await crash(board);
  expect(mode(board)).toBe('safe');
  expect(await bootReport(board)).toMatchObject({
    resetReason: 'crash',
    crash: { summary: 'TypeError: on purpose', stack: expect.stringContaining('bundle.js') },
  });
  await resetBy(board, (host) => host.system.restart());
  expect(mode(board)).toBe('normal');
});

test('crashes with a good minute between them are not in a row', async () => {
  const board = await startProbe({ light: true });
  for (let count = 0; count < 3; count++) {
    await board.advance(61_000);
    await crash(board);
  }
  expect(mode(board)).toBe('normal');
});

test('a script that cannot start reaches safe mode by itself', async () => {
  const board = await startProbe({
    light: true,
    settings: [{ namespace: 'probe', key: 'normal', value: 'crash' }],
  });
  await expect.poll(() => mode(board)).toBe('safe');
  expect(board.counters.crashes).toBe(3);
});

test.each([
  ['a loop', '() => { for (;;) try { for (;;); } catch {} }'],
  [
    'a chain of promises',
    '() => { const again = () => { for (let i = 0; i < 5000; i++); Promise.resolve().then(again); }; again(); }',
  ],
])('%s without end is stopped by the watchdog', async (_kind, step) => {
  const board = await startProbe();
  const booted = board.nextBoot();
  (await connectProbe(board)).send(step);
  await booted;
  expect((await bootReport(board)).resetReason).toBe('watchdog');
});

test('a script that keeps all it allocates runs out within 4 MB, and the board restarts', async () => {
  const board = await startProbe();
  await resetBy(board, (_host, events) => {
    for (let count = 0; count < 200_000; count++) events.push({ count });
  });
  expect((await bootReport(board)).crash?.summary).toMatch(/out of memory/);
});

test('large garbage held in cycles is collected, as on a board', async () => {
  const heap = await runOn(await startProbe(), (host) => {
    for (let count = 0; count < 300; count++) {
      const cycle = { bytes: new Uint8Array(100_000), self: {} };
      cycle.self = cycle;
      host.system.uptimeMs();
    }
    return host.system.heap();
  });
  expect(heap.psramLowest).toBeGreaterThan(2_000_000);
});

test('the bridge leaks nothing', async () => {
  const { run, socket } = await connectProbe(await startProbe());
  async function freeAfterWork() {
    for (let count = 0; count < 100; count++) {
      socket.send(Buffer.alloc(1000));
      await run((host, _events, bytes) => host.codec.fromBase64(host.codec.toBase64(bytes)).length);
    }
    return run((host) => host.system.heap().psramFree);
  }
  const first = await freeAfterWork();
  expect(first - (await freeAfterWork())).toBeLessThan(500);
});

test('outputs are kept across a planned reboot only', async () => {
  const board = await startProbe({ light: true });
  const drive = () => runOn(board, (host) => host.gpio.drive(4, 1));
  await drive();
  await resetBy(board, (host) => host.system.restart());
  expect(board.pins.read(4)).toEqual({ mode: 'output', level: 1 });
  await crash(board);
  expect(board.pins.read(4)).toEqual({ mode: 'unset', level: 0 });
  await drive();
  board.cutPower();
  expect(board.pins.read(4)).toEqual({ mode: 'unset', level: 0 });
});

test('an unhandled rejection on a light board is logged by that board alone, which keeps its outputs', async () => {
  const [board, neighbour] = [await startProbe({ light: true }), await startProbe({ light: true })];
  await runOn(board, (host) => {
    host.gpio.drive(4, 1);
    void Promise.reject(new Error('dropped'));
  });
  await expect.poll(() => board.logs().at(-1)?.text).toContain('Unhandled rejection: Error: dropped');
  expect(await runOn(board, (host) => host.gpio.read(4))).toEqual({ mode: 'output', level: 1 });
  expect(board.counters).toMatchObject({ boots: 1, unhandledRejections: 1 });
  expect(neighbour.counters.unhandledRejections).toBe(0);
});
