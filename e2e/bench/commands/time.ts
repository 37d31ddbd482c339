import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { CLI } from '../harness.ts';
import type { Timing } from '../table.ts';
import type { Case } from './cases.ts';
import type { Props } from './props.ts';

const RUNS = 2;

interface Run {
  ms: number;
  status: number | null;
  remarks: string;
}

/** From the start of the built CLI's process until its end. */
export async function timeCase(
  each: Case,
  { words }: Pick<Props, 'words'>,
  dataFolder: string,
): Promise<Timing> {
  const { line, atMostMs, before = [], status: expected = 0 } = each;
  const argsOf = (typed: string): string[] => [
    ...typed.split(' ').map((word) => words[word] ?? word),
    ...['--yes', '--data', dataFolder],
  ];
  for (const step of before) await run(argsOf(step));
  const times: number[] = [];
  while (times.length < (each.once ? 1 : RUNS)) {
    const { ms, status, remarks } = await run(argsOf(line), each.lasts);
    if (status !== expected) throw new Error(`mimifleet ${line} ended with status ${status}. ${remarks}`);
    times.push(ms);
  }
  return { name: `\`${line}\``, ms: Math.min(...times), atMostMs };
}

async function run(args: string[], lasts = false): Promise<Run> {
  const start = performance.now();
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]);
  child.stdout.resume();
  await (lasts ? Promise.race([ended, once(child.stdout, 'data')]) : ended);
  const ms = performance.now() - start;
  child.kill();
  const [, remarks] = await ended;
  return { ms, status: child.exitCode, remarks };
}
