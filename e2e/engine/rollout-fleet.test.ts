import { expect, onTestFinished, test, vi } from 'vitest';
import { followRollout } from '../../app/api/follow-rollout.ts';
import { codeLikeFiller } from '../../app/simulator/filler.ts';
import { TRIAL_MS } from '../../firmware/protocol/constants.ts';
import { addImage, pollStandings, rollOut, standings, startPairedFleet } from '../support/rollout.ts';

test('with 5 of 30 offline, 25 are updated in waves and 5 are queued until they return', async () => {
  const { app, boards, boardIds } = await startPairedFleet(30);
  const offline = boards.slice(0, 5);
  for (const board of offline) board.cutPower();
  const again = await app.restart();
  for (const id of boardIds.slice(5)) await again.untilStatus(id, 'online');

  const sha256 = await addImage(again, { version: '1.1.0' });
  const rollout = await rollOut(again, { sha256, boardIds, watchSeconds: 0 });
  expect(rollout).toMatchObject({ state: 'running', working: false, counts: { updated: 25, queued: 5 } });
  expect([1, 2, 3, 4].map((wave) => rollout.boards.filter((board) => board.wave === wave).length)).toEqual([
    1, 4, 16, 4,
  ]);

  const later = await again.restart();
  for (const board of offline) await board.powerOn();
  await pollStandings(later, rollout.id).toEqual(boards.map(() => 'updated'));
});

test('two boards that swap addresses mid-transfer each get their own image, and only its missing part', async () => {
  const { app, boards } = await startPairedFleet(2, { mdns: true });
  const images = await Promise.all(
    [1, 2].map((n) => addImage(app, { version: `${n}.5`, code: codeLikeFiller(600_000, n) })),
  );
  const cuts = boards.map((board) => board.cutPowerAtWrite(16));
  const started = await Promise.all(
    boards.map(({ id }, n) => app.call('rollouts.start', { sha256: images[n], boardIds: [id] })),
  );
  await Promise.all(cuts);

  const [first, second] = boards;
  const ports = boards.map(({ port }) => port);
  await first.powerOn({ port: 0 });
  await second.powerOn({ port: ports[0] });
  await first.powerOn({ port: ports[1] });

  for (const [n, { id }] of started.entries()) {
    await pollStandings(app, id).toEqual(['updated']);
    expect(boards[n].logs()[0].text).toContain(`starts ${n + 1}.5`);
    expect((await app.call('rollouts.get', { id })).boards[0].sentBytes).toBeLessThan(600_000 * 0.8);
  }
});

test('a rollout is paused, resumed and undone, though the library lacks the old image', async () => {
  const { app, boardIds } = await startPairedFleet(3);
  const sha256 = await addImage(app, { version: '1.1.0' });
  const { id } = await app.call('rollouts.start', { sha256, boardIds, watchSeconds: 0 });
  const act = async (action) => followRollout(app, (await app.call('rollouts.act', { id, action })).id);
  const versions = async () => (await app.call('fleet.list', {})).map(({ version }) => version);

  expect((await act('pause')).counts.halted).toBeGreaterThanOrEqual(2);
  expect(await act('resume')).toMatchObject({ state: 'finished', counts: { updated: 3 } });
  expect(await versions()).toEqual(['1.1.0', '1.1.0', '1.1.0']);
  await expect(act('resume')).rejects.toThrow('is finished');
  expect(await act('back')).toMatchObject({ version: null, counts: { updated: 3 } });
  expect(await versions()).toEqual(['1.0.0', '1.0.0', '1.0.0']);
  await expect(act('back')).rejects.toThrow('no board on its image');
});

test('a retry takes only the failures, and a newer rollout takes over the boards that wait', async () => {
  const { app, boardIds } = await startPairedFleet(3);
  const bad = await rollOut(app, {
    sha256: await addImage(app, { version: '2.0.0', fault: 'crash-on-boot' }),
    boardIds,
  });
  const retry = await app.call('rollouts.act', { id: bad.id, action: 'retry' });
  expect((await followRollout(app, retry.id)).boards).toMatchObject([
    { id: boardIds[0], result: 'rolled-back' },
  ]);

  await rollOut(app, { sha256: await addImage(app, { version: '2.0.1' }), boardIds: [boardIds[1]] });
  const cancelled = await app.call('rollouts.act', { id: bad.id, action: 'cancel' });
  expect(cancelled.boards.slice(1).map(({ reason }) => reason)).toEqual([
    'Rollout 3 took the board over.',
    'The rollout was cancelled.',
  ]);
  const later = await app.restart();
  const listed = await later.call('rollouts.list', {});
  for (const summary of listed) {
    expect(await later.call('rollouts.get', summary)).toEqual({ ...summary, boards: expect.any(Array) });
  }
  expect(listed.map(({ state }) => state)).toEqual(['finished', 'finished', 'cancelled']);
});

test('once a board has rolled back, a retry and a last wave are watched too', async () => {
  const { app, boards, boardIds } = await startPairedFleet(2);
  const { id } = await app.call('rollouts.start', {
    sha256: await addImage(app, { version: '1.1.0' }),
    boardIds,
  });
  await pollStandings(app, id).toEqual(['watching', 'waiting']);
  await boards[0].advance(TRIAL_MS + 1000);
  await pollStandings(app, id).toEqual(['rolled-back', 'halted']);

  await app.call('rollouts.act', { id, action: 'resume' });
  await pollStandings(app, id).toEqual(['rolled-back', 'watching']);
  const retry = await app.call('rollouts.act', { id, action: 'retry' });
  await pollStandings(app, retry.id).toEqual(['watching']);
});

test('a queued board is not shown as updating, and to erase it ends its rollout', async () => {
  const { app, boards, boardIds } = await startPairedFleet(1);
  boards[0].cutPower();
  const again = await app.restart();
  await rollOut(again, { sha256: await addImage(again, { version: '1.1.0' }), boardIds });

  const later = await again.restart();
  expect(await later.board(boardIds[0])).toMatchObject({ update: null });
  await later.call('memory.erase', { boardId: boardIds[0] });
  expect(await (await later.restart()).call('rollouts.list', {})).toMatchObject([{ state: 'finished' }]);
});

test('a rollout that is held to chosen hours begins when they do', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date().setHours(12, 0), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const { app, boardIds } = await startPairedFleet(1);
  const sha256 = await addImage(app, { version: '1.1.0' });
  const held = await rollOut(app, { sha256, boardIds, hours: { from: 22 * 60, to: 6 * 60 } });
  expect([standings(held), held.reason]).toEqual([['queued'], 'Held for the hours 22:00-06:00.']);
  vi.setSystemTime(new Date().setHours(22, 0));
  await pollStandings(app, held.id).toEqual(['updated']);
});

test('tags select boards, however they are typed, and outlast a restart', async () => {
  const { app, boardIds } = await startPairedFleet(2);
  await app.call('fleet.tag', { boardIds, add: [' Room 4', 'tag:LAB'], remove: [] });
  await app.call('fleet.tag', { boardIds: [boardIds[0]], add: [], remove: ['Lab'] });
  await expect(app.call('fleet.tag', { boardIds, add: ['a,b'], remove: [] })).rejects.toThrow('comma');
  const again = await app.restart();
  const select = (selector) =>
    again.call('fleet.select', { selector, scope: 'adopted', until: 'known', waitMs: 0 });
  expect(await select('TAG:ｌａｂ')).toMatchObject([{ id: boardIds[1], tags: ['lab', 'room 4'] }]);
  await expect(select('tag:attic')).rejects.toThrow('No board has the tag "attic"');
});
