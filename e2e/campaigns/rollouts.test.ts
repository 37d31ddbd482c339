import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { followRollout } from '../../app/api/follow-rollout.ts';
import { codeLikeFiller } from '../../app/simulator/filler.ts';
import { startVirtualFleet } from '../../app/simulator/fleet.ts';
import { startEngineProcess } from '../support/engine-process.ts';
import { addImage } from '../support/rollout.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { startTripwire } from './tripwire.ts';

const RUNS = 500;
const LANES = 50;
const FAULTS = ['power in a flash write', 'power', 'link', 'kill', 'kill'] as const;
const FILES = {
  'memory/MEMORY.md': '# Memory\n\n- Bin day is Tuesday\n',
  'notes/log.md': 'line\n'.repeat(500),
};
const PLANS = await fc.sample(
  fc.noBias(fc.record({ point: fc.nat(999), crashes: fc.nat(6).map((n) => n === 0), arrives: fc.boolean() })),
  { seed: 6, numRuns: 2 * RUNS },
);

// Each run is a rollout to one board, struck at a seeded packet or flash write. Runs go side by side; where the
// engine is to be killed, each is held at its own point until all have reached theirs.
test(`${RUNS} updates survive a cut of power or link, or a killed app, at a random point`, async () => {
  const dataFolder = tempFolder();
  const fleet = await startVirtualFleet({
    count: LANES,
    light: true,
    pairable: true,
    mdns: false,
    files: FILES,
  });
  onTestFinished(() => fleet.close());
  let { app, kill } = await startEngineProcess({ dataFolder });
  const lanes = await Promise.all(
    fleet.boards.map(async (board) => {
      const wire = await startTripwire(board);
      await app.call('fleet.addAddress', { address: wire.address });
      await app.call('fleet.adopt', { boardId: board.id });
      return { board, wire, version: '1.0.0' };
    }),
  );
  const untilOnline = () =>
    app.call('fleet.select', { selector: 'all', scope: 'adopted', until: 'online', waitMs: 60_000 });
  const start = async (sha256, { board }) =>
    (await app.call('rollouts.start', { sha256, boardIds: [board.id] })).id;

  // An update with no fault shows how many points there are to strike at.
  const [{ board: first, wire: firstWire }] = lanes;
  const clean = await addImage(app, { version: '1.0.1', code: codeLikeFiller(150_000, 1) });
  const before = { packets: firstWire.packets, writes: first.counters.flashWrites };
  await followRollout(app, await start(clean, lanes[0]));
  const points = {
    packets: firstWire.packets - before.packets,
    writes: first.counters.flashWrites - before.writes,
  };
  lanes[0].version = '1.0.1';

  let struck = 0;
  for (let round = 0; struck < RUNS; round++) {
    const fault = FAULTS[round % FAULTS.length];
    const code = codeLikeFiller(150_000, round + 2);
    const good = await addImage(app, { version: `2.${round}.0`, code });
    const bad = await addImage(app, { version: `2.${round}.1`, code, fault: 'crash-on-boot' });

    const runs = await Promise.all(
      lanes.map(async (lane, index) => {
        const plan = PLANS[round * LANES + index];
        const nth = (count) => 1 + Math.floor((plan.point / 1000) * count);
        const { board, wire } = lane;
        const reached =
          fault === FAULTS[0] ? board.cutPowerAtWrite(nth(points.writes)) : wire.stopAt(nth(points.packets));
        const id = await start(plan.crashes ? bad : good, lane);
        const isStruck = await Promise.race([
          reached.then(() => true),
          followRollout(app, id).then(() => false),
        ]);
        if (!isStruck) {
          void board.cutPowerAtWrite(Infinity);
          wire.release();
        } else if (fault !== 'kill') {
          if (fault !== 'link') board.cutPower();
          wire.cut();
          if (fault !== 'link') await board.powerOn();
        }
        struck += Number(isStruck);
        return { ...plan, lane, id };
      }),
    );
    if (fault === 'kill') {
      await kill();
      for (const { arrives, lane } of runs) lane.wire[arrives ? 'release' : 'cut']();
      ({ app, kill } = await startEngineProcess({ dataFolder }));
    }

    await expect
      .poll(async () => (await app.call('rollouts.list', {})).filter(({ state }) => state !== 'finished'), {
        timeout: 120_000,
        interval: 100,
      })
      .toEqual([]);
    // An image that was never confirmed would be given up at this reset.
    for (const { board, wire } of lanes) {
      await board.reset();
      wire.cut();
    }
    const listed = await untilOnline();
    for (const { lane, id, crashes, point } of runs) {
      const { board } = lane;
      if (!crashes) lane.version = `2.${round}.0`;
      const found = {
        result: (await app.call('rollouts.get', { id })).boards[0].result,
        history: (await app.call('updates.history', { boardId: board.id }))[0].result,
        listed: listed.find(({ id }) => id === board.id).version,
        booted: / starts (\S+)/.exec(board.logs()[0].text)[1],
        files: Object.fromEntries(Object.keys(FILES).map((path) => [path, board.files.text(path)])),
      };
      const result = crashes ? 'rolled-back' : 'updated';
      const wanted = { result, history: result, listed: lane.version, booted: lane.version, files: FILES };
      expect(found, `round ${round}, ${fault} at ${point}/1000`).toEqual(wanted);
    }
    await untilOnline();
  }
});
