// `driver [AFTER]`: fuzzes the targets after that one, in a scratch folder, and reports to fuzz.test.ts.
import { ftruncateSync, openSync, writeSync } from 'node:fs';
import { rounds, SEED } from '../size.ts';
import { mutate, seededRandom } from './mutate.ts';
import { stopRig } from './running.ts';
import { seedsOf, type Target, USUAL_MAX_BYTES } from './target.ts';
import { TARGETS } from './targets.ts';

const INPUTS = rounds(600, 6000);
/** Of this thread's own time, which a busy machine does not add to. */
const MAX_CPU_MS = 1500;
const MAX_BUFFER_BYTES = 256 * 1024 * 1024;
const MAX_FINDS = 4;
const TOO_SLOW = 'It takes too long.';

/** The input under test, where it outlives a hang or the end of the heap. */
const current = openSync('input', 'w');
const report = (message: object) => new Promise((sent) => process.send(message, sent));
const cpuMs = () => Object.values(process.threadCpuUsage()).reduce((sum, part) => sum + part) / 1000;

/** What is wrong with the way in which the target takes the input, if anything. */
async function judge({ run, refuses }: Target, input: Buffer, mayRefuse = true) {
  ftruncateSync(current, writeSync(current, input, 0, input.length, 0));
  const start = cpuMs();
  try {
    await run(input);
  } catch (error) {
    if (!mayRefuse || !refuses?.(error)) return String(error).slice(0, 300);
  }
  return cpuMs() - start > MAX_CPU_MS ? TOO_SLOW : null;
}

const names = Object.keys(TARGETS).filter((name) => new RegExp(process.env.MIMIFLEET_FUZZ ?? '').test(name));
for (const name of names.slice(names.indexOf(process.argv[2]) + 1)) {
  const target = TARGETS[name];
  const { shape, maxBytes = USUAL_MAX_BYTES, cost = 1 } = target;
  const seeds = seedsOf(target);
  const context = { seeds, maxBytes, random: seededRandom(`${SEED} ${name}`) };
  const finds = new Map<string, Buffer>();
  const started = cpuMs();
  const buffers = process.memoryUsage().arrayBuffers;
  await report({ name });
  // A target that refuses even its first seed would be fuzzed no further than its first check.
  const unsound = await judge(target, seeds[0], false);
  if (unsound) finds.set(`Its first seed: ${unsound}`, seeds[0]);
  let executions = 0;
  for (; executions < INPUTS / cost && finds.size < MAX_FINDS && !finds.has(TOO_SLOW); executions++) {
    const input = mutate(shape, context);
    const find = await judge(target, input);
    if (find && !finds.has(find)) finds.set(find, input);
    if (executions % 64 === 0 && process.memoryUsage().arrayBuffers - buffers > MAX_BUFFER_BYTES)
      finds.set('It holds too many buffers.', input);
  }
  await stopRig();
  await report({ name, executions, finds, cpuMs: Math.round(cpuMs() - started) });
}
process.exit();
