import { expect, onTestFinished, test, vi } from 'vitest';
import { followRollout } from '../../app/api/follow-rollout.ts';
import { buildVirtualImage, readBuiltInBundle } from '../../app/simulator/virtual-image.ts';
import { TRIAL_MS } from '../../firmware/protocol/constants.ts';
import { base64, startPaired } from '../support/engine.ts';
import { addImage, pollStandings, rollOut, standings, startPairedFleet } from '../support/rollout.ts';

test('an update sends only what differs, keeps the outputs, outlasts a power cut, and is skipped when repeated', async () => {
  const { app, board, boardId } = await startPaired({ version: '1.0.0' });
  await app.call('gpio.set', { boardId, pin: 5, level: 1 });
  const { sha256 } = await app.call('updates.addImage', {
    data: base64(await buildVirtualImage({ version: '1.1.0' })),
  });

  const { boards, state } = await rollOut(app, { sha256, boardIds: [boardId] });
  expect({ state, boards }).toMatchObject({
    state: 'finished',
    boards: [{ result: 'updated', fromVersion: '1.0.0' }],
  });
  expect(boards[0].sentBytes).toBeLessThan(3 * 4096);
  expect(await app.board(boardId)).toMatchObject({ imageSha256: sha256, problem: null, update: null });
  expect(board.pins.read(5).level).toBe(1);

  await app.stop();
  await board.reset();
  const again = await app.restart();
  await again.untilStatus(boardId, 'online');
  expect(standings(await rollOut(again, { sha256, boardIds: [boardId] }))).toEqual(['skipped']);
  expect(await again.call('updates.history', { boardId })).toMatchObject([
    { result: 'skipped' },
    { result: 'updated' },
  ]);
});

test('of 24 boards only the canary meets an image that crashes, or that never reconnects', async () => {
  const { app, boards, boardIds } = await startPairedFleet(24);
  const [canary, ...others] = boards;
  const expectCanaryAlone = async (id, reason) => {
    const rollout = await followRollout(app, id);
    expect(standings(rollout)).toEqual(['rolled-back', ...others.map(() => 'halted')]);
    expect(rollout).toMatchObject({ state: 'halted', reason: expect.stringMatching(reason) });
    expect(await app.board(canary.id)).toMatchObject({ status: 'online', version: '1.0.0' });
    expect(others.map((board) => board.counters.boots)).toEqual(others.map(() => 1));
    expect(others.flatMap((board) => board.logs().filter(({ tag }) => tag === 'update'))).toEqual([]);
  };

  const crashing = await addImage(app, { version: '2.0.0', fault: 'crash-on-boot' });
  await expectCanaryAlone(
    (await app.call('rollouts.start', { sha256: crashing, boardIds })).id,
    /made to crash/,
  );

  const silent = await addImage(app, { version: '2.0.1' });
  const rebooted = canary.nextBoot().then(() => canary.freezeLink());
  const { id } = await app.call('rollouts.start', { sha256: silent, boardIds });
  await rebooted;
  await canary.advance(TRIAL_MS + 1000);
  canary.unfreezeLink();
  await expectCanaryAlone(id, /never reconnected/);
});

test('a computer that sleeps through a trial tries again, and blames nothing on the image', async () => {
  const { app, boards, boardIds } = await startPairedFleet(2);
  const sha256 = await addImage(app, { version: '1.1.0' });
  const rebooted = boards[0].nextBoot().then(() => boards[0].freezeLink());
  const { id } = await app.call('rollouts.start', { sha256, boardIds, watchSeconds: 0 });
  await rebooted;
  await boards[0].advance(TRIAL_MS + 1000);
  // All that the engine sees of a sleep is that the time of day has leapt.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + TRIAL_MS, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  boards[0].unfreezeLink();

  expect((await followRollout(app, id)).boards).toMatchObject(
    boardIds.map(() => ({ result: 'updated', reason: null })),
  );
  expect(boards[0].counters.boots).toBe(4);
});

test('an app that was closed during the trial confirms the image when it opens, and goes on', async () => {
  const { app, boards, boardIds } = await startPairedFleet(2);
  const sha256 = await addImage(app, { version: '1.1.0' });
  const rebooted = boards[0].nextBoot();
  const { id } = await app.call('rollouts.start', { sha256, boardIds, watchSeconds: 0 });
  await rebooted;
  boards[0].freezeLink();
  await app.stop();
  boards[0].unfreezeLink();

  await pollStandings(await app.restart(), id).toEqual(['updated', 'updated']);
  expect(boards[0].counters.boots).toBe(2);
});

test('an image that eats the heap is sent back during the watch', async () => {
  const { app, boardIds } = await startPairedFleet(2, { light: false });
  const { psramFree } = await app.call('heap.read', { boardId: boardIds[0] });
  const bundle = `${await readBuiltInBundle()};globalThis.hoard = new Uint8Array(${Math.round(psramFree * 0.4)});`;
  const sha256 = await addImage(app, { version: '1.1.0', bundle });

  const rollout = await rollOut(app, { sha256, boardIds, watchSeconds: 0.1 });
  expect(standings(rollout)).toEqual(['rolled-back', 'halted']);
  expect(rollout.boards[0].reason).toMatch(/of PSRAM free, where the old left .* back on 1\.0\.0/);
});
