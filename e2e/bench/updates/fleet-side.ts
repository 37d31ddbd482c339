// One side of the fleet comparison, in a process of its own: `fleet-side baseline|ours COUNT SPEED`.
import { PACE } from '../../../app/simulator/pace.ts';
import { scratchFolder, startMeasuredEngine } from '../harness.ts';
import { runBaseline } from './baseline.ts';
import { imageWith } from './images.ts';
import { cpuSeconds, runRollouts } from './ours.ts';

export interface SideResult {
  /** On the model's clock. */
  seconds: number;
  /** The share of the time for which the boards' process was on a core. */
  load: number;
}

const PREPARATION_SPEED = 16;

const side = process.argv[2];
const [count = NaN, speed = NaN] = process.argv.slice(3).map(Number);

// Every duration of the model shrinks, and every rate grows, by the same factor.
function hasten(figures: Record<string, unknown>, factor: number): void {
  for (const [name, value] of Object.entries(figures)) {
    if (typeof value === 'number') figures[name] = /rate$/i.test(name) ? value * factor : value / factor;
    else hasten(value as Record<string, unknown>, factor);
  }
}

const image = await imageWith({ agent: 2, host: 0 });

async function baseline(): Promise<SideResult> {
  hasten(PACE, speed);
  const { rebooted } = await runBaseline(image, { count });
  return { seconds: rebooted * speed, load: cpuSeconds() / rebooted };
}

/** A hastened rollout leaves both slots on the same host code, as in a fleet in use. The next is timed, in real time. */
async function ours(): Promise<SideResult> {
  const engine = await startMeasuredEngine(scratchFolder());
  const [, timing] = await runRollouts(
    engine.client,
    [await imageWith({ agent: 1, host: 0 }), image],
    {
      count,
    },
    (index) => hasten(PACE, index === 0 ? PREPARATION_SPEED : 1 / PREPARATION_SPEED),
  );
  await engine.stop();
  return { seconds: timing?.confirmed ?? NaN, load: timing?.load ?? NaN };
}

process.send?.(await (side === 'baseline' ? baseline() : ours()), () => process.disconnect?.());
