import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bundleWithMap } from '../../scripts/firmware-bundle.ts';
import { startBoard } from '../support/board.ts';
import { crashingScript, crash } from '../support/crashing.ts';
import { base64, startApp, startPaired } from '../support/engine.ts';

/** Takes over the engine's intervals, and gives what lets its checks run for so many seconds of its clock. */
function controlChecks() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  return async (app, seconds: number) => {
    for (let passed = 0; passed < seconds; passed += 5) {
      vi.advanceTimersByTime(5000);
      for (let query = 0; query < 4; query++) await app.call('alerts.list', {});
    }
    return app.call('alerts.list', {});
  };
}

test("a crash on QuickJS is mapped to its source line once there is a map, and is grouped with another board's", async () => {
  const { script, map } = await crashingScript();
  // Columns are counted in bytes on the board.
  expect(script).toMatch(/^[\0-\x7f]*$/);
  const [app, ...boards] = await Promise.all([
    startApp(),
    startBoard({ bundle: script }),
    startBoard({ bundle: script }),
  ]);
  for (const board of boards) {
    await app.adopt(board);
    board.log('W', 'pump', 'Pressure is rising');
    await expect
      .poll(() => app.call('logs.query', { boardIds: [board.id], tag: 'pump', limit: 1 }))
      .toHaveLength(1);
    await crash(board);
  }
  await expect
    .poll(() => app.call('crashes.groups', {}))
    .toMatchObject([{ count: 2, boardIds: { length: 2 } }]);
  const [{ latest }] = await app.call('crashes.groups', {});
  const before = await app.call('crashes.get', { id: latest.id });
  expect(before).toMatchObject({
    reason: 'crash',
    mapping: 'missing',
    summary: expect.stringContaining('token=********'),
  });
  // The second had no time to be sent.
  expect(before.lastLines.filter(({ tag }) => tag === 'pump').map(({ text }) => text)).toEqual([
    'Pressure is rising',
    'No flow, token=********',
  ]);

  await expect(app.call('crashes.addMap', { data: base64('{"bundleHash":"../x"}') })).rejects.toThrow(
    'not a firmware',
  );
  await app.call('crashes.addMap', { data: base64(map) });
  const again = await app.restart();
  await again.untilStatus(latest.boardId, 'online');
  expect((await again.call('crashes.get', { id: latest.id })).frames[0].source).toMatchObject({
    file: 'e2e/support/crashing-script.ts',
    code: expect.stringContaining('throw new Error'),
  });
  expect(await again.call('crashes.groups', {})).toMatchObject([{ count: 2 }]);
  const { marks } = await again.call('heap.history', {
    boardId: latest.boardId,
    from: 0,
    to: Date.now(),
    maxPoints: 9,
  });
  expect(marks.map(({ kind }) => kind)).toEqual(['boot', 'crash']);
});

test("a flood is cut and counted, another board's lines all arrive, and no secret is stored", async () => {
  const { app, board } = await startPaired();
  const quiet = await startBoard({ light: true });
  await app.adopt(quiet);
  for (let round = 0; round < 20; round++) {
    for (let line = 0; line < 1000; line++) board.log('I', 'flood', 'again');
    quiet.log('I', 'calm', `api_key=hunter${round}x`);
    await new Promise(setImmediate);
  }
  const linesOf = ({ id }, tag: string) => app.call('logs.query', { boardIds: [id], tag, limit: 100_000 });
  await expect.poll(() => linesOf(quiet, 'calm')).toHaveLength(20);
  const accountedFor = async () =>
    (await linesOf(board, 'flood')).reduce((sum, line) => sum + 1 + line.lostBefore, 0);
  await expect.poll(accountedFor).toBeGreaterThanOrEqual(20_000);
  expect(await accountedFor()).toBeLessThan(20_020);

  await app.call('fleet.rename', { boardId: board.id, name: '=1+1' });
  const csv = await app.call('heap.export', { boardIds: [board.id], from: 0, to: Date.now() });
  expect(csv.split('\r\n')[1].split(',').slice(1, 3)).toEqual([board.id, `"'=1+1"`]);
  await app.stop();
  expect(readFileSync(join(app.dataFolder, 'fleet.db'), 'latin1')).not.toContain('hunter');
});

test('one outage of several boards is one alert, announced once', async () => {
  const pass = controlChecks();
  const [app, ...boards] = await Promise.all([
    startApp(),
    ...[1, 2, 3].map(() => startBoard({ light: true })),
  ]);
  for (const board of boards) await app.adopt(board);
  const raised = [];
  app.on('alerts.raised', (alert) => raised.push(alert));
  for (const board of boards) {
    await board.close();
    await expect.poll(async () => (await app.board(board.id)).status).not.toBe('online');
    expect(await pass(app, 5)).toEqual([]);
  }
  expect(await pass(app, 100)).toMatchObject([{ kind: 'offline', endedAt: null, boards: { length: 3 } }]);
  expect(raised).toMatchObject([{ boards: { length: 3 } }]);
});

async function runOverAnHour(script) {
  const { app, board, boardId } = await startPaired({ light: false, bundle: script });
  for (let minutes = 0; minutes < 70; minutes += 5) {
    await board.advance(5 * 60_000);
    await app.call('heap.read', { boardId });
  }
  return { app, board };
}

test('a script that leaks 1 KB a minute raises an alert, a full flash another, and a reboot ends the leak', async () => {
  const pass = controlChecks();
  const { script } = await crashingScript();
  const { app, board } = await runOverAnHour(script);
  const [leak] = await pass(app, 5);
  expect(leak).toMatchObject({ kind: 'leak', boards: [{ region: 'psram' }] });
  expect(leak.boards[0].bytesPerMinute / 1024).toBeCloseTo(1, 0);

  board.fillFlash(1000);
  await board.reset();
  await expect
    .poll(async () => (await pass(app, 5)).map(({ kind, endedAt }) => [kind, endedAt === null]))
    .toEqual([
      ['full-flash', true],
      ['leak', false],
    ]);
});

test('garbage that would lie for hours before QuickJS collects it is no leak', async () => {
  const pass = controlChecks();
  const { script } = await bundleWithMap('e2e/support/littering-script.ts');
  const { app } = await runOverAnHour(script);
  expect(await pass(app, 5)).toEqual([]);
});
