import { fork } from 'node:child_process';
import { once } from 'node:events';
import { deflateRawSync } from 'node:zlib';
import { scratchFolder, startMeasuredEngine } from './harness.ts';
import { report } from './report.ts';
import { AT_A_TIME, runBaseline } from './updates/baseline.ts';
import type { SideResult } from './updates/fleet-side.ts';
import { imageWith } from './updates/images.ts';
import { runRollouts, type Timing } from './updates/ours.ts';

const FLEET = 300;
/** The fleet's baseline takes seven minutes. Ours runs in real time, or its work would be magnified. */
const SPEED = 4;

async function runSide(side: 'baseline' | 'ours'): Promise<SideResult> {
  const child = fork(new URL('updates/fleet-side.ts', import.meta.url), [side, String(FLEET), String(SPEED)]);
  const died = once(child, 'close').then(() => Promise.reject(new Error(`The ${side} side gave no result.`)));
  return ((await Promise.race([once(child, 'message'), died])) as [SideResult])[0];
}

function compare(name: string, baseline: number, ours: number | undefined, atLeast?: number): void {
  report({ name, value: ours ?? NaN, unit: 's', simulated: true });
  report({
    name: `  against the baseline's ${baseline.toFixed(1)} s`,
    value: baseline / (ours ?? NaN),
    unit: 'x',
    atLeast,
    simulated: true,
  });
}

const fleetBaseline = runSide('baseline');

const [agent1, agent2, relinked, relinkedAgent] = await Promise.all([
  imageWith({ agent: 1, host: 0 }),
  imageWith({ agent: 2, host: 0 }),
  imageWith({ agent: 1, host: 1 }),
  imageWith({ agent: 2, host: 1 }),
]);
const deflated = deflateRawSync(relinked, { level: 9 }).length;
const engine = await startMeasuredEngine(scratchFolder());
const [[blank, same], [whole, outdated], [weak], baseline, weakBaseline] = await Promise.all([
  runRollouts(engine.client, [agent1, agent2], {}),
  runRollouts(engine.client, [relinked, relinkedAgent], {}),
  runRollouts(engine.client, [relinked], { weakLink: true }),
  runBaseline(relinked, {}),
  runBaseline(relinked, { weakLink: true }),
]);
await engine.stop();

const sent = (timing: Timing | undefined): number => timing?.sentBytes ?? NaN;
report({ name: 'the image', value: relinked.length / 1e6, unit: 'MB' });
report({ name: '  deflates to', value: (100 * deflated) / relinked.length, unit: '%' });
report({
  name: 'an agent change sends, of the image',
  value: (100 * sent(same)) / agent2.length,
  unit: '%',
  atMost: 5,
});
report({
  name: 'a wholly new image sends, of its deflated size',
  value: sent(whole) / deflated,
  unit: 'x',
  atMost: 1.15,
});
compare('one board, agent change, both slots on the same host code', baseline.written, same?.written, 3);
compare('one board, agent change, blank spare slot', baseline.written, blank?.written);
compare('one board, agent change, outdated spare slot', baseline.written, outdated?.written);
compare('one board, wholly new image', baseline.written, whole?.written, 1);
compare('one board, wholly new image, weak link', weakBaseline.written, weak?.written, 2);

const [fleet, fleetBase] = await Promise.all([runSide('ours'), fleetBaseline]);
// A hastened model magnifies the lateness of Node's timers, and the baseline waits on far more of them.
const unhurried = (Math.ceil(FLEET / AT_A_TIME) - 1) * baseline.written + baseline.rebooted;
console.log(
  `  The baseline's fleet runs ${SPEED} times as fast, and is given in the model's seconds. Ours is in real time.`,
);
report({
  name: `${FLEET} boards, the baseline as run`,
  value: fleetBase.seconds,
  unit: 's',
  simulated: true,
});
report({
  name: '  as its one board in real time implies; the shorter counts',
  value: unhurried,
  unit: 's',
  simulated: true,
});
report({
  name: '  processor use, which must not set its pace',
  value: 100 * fleetBase.load,
  unit: '% core',
  atMost: 60,
});
compare(
  `${FLEET} boards, agent change, with canary, waves and reboots`,
  Math.min(fleetBase.seconds, unhurried),
  fleet.seconds,
  4,
);
report({
  name: "  the simulator's processor use, which counts against it",
  value: 100 * fleet.load,
  unit: '% core',
});
