import { type ChildProcess, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { FleetClient } from '../../app/api/client.ts';
import { connectToEngine, engineEnvironment } from '../../app/engine/process/connect.ts';
import { lockFolder } from '../../app/engine/process/folder-lock.ts';
import type { VirtualBoard } from '../../app/simulator/virtual-board.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const LOOPBACK = '127.0.0.1';
export const CLI = join(ROOT, 'bin/mimifleet.js');
const GIVE_UP_MS = 120_000;
const QUIET_MS = 400;

// Each scratch folder and each fleet has a listener.
process.setMaxListeners(0);
process.env['MIMIFLEET_KEYCHAIN'] = 'off';
process.env['MIMIFLEET_INTERFACE'] = LOOPBACK;

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'mimifleet-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export async function until(isDone: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = performance.now() + GIVE_UP_MS; !(await isDone()); await sleep(10)) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for: ${isDone.toString()}`);
  }
}

/** Runs the built CLI, and gives what it printed. */
export async function runCli(...args: string[]): Promise<string> {
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ['ignore', 'pipe', 'ignore'] });
  const [chunks, [status]] = await Promise.all([
    child.stdout.toArray(),
    once(child, 'exit') as Promise<[number]>,
  ]);
  if (status !== 0) throw new Error(`mimifleet ${args.join(' ')} ended with status ${status}.`);
  return Buffer.concat(chunks as Buffer[]).toString();
}

export interface Sim {
  boards: ReturnType<VirtualBoard['toJSON']>[];
  stop(): void;
}

/** Runs `sim` in a process of its own, which ends with this one at the latest. */
export async function startSim(count: number, ...flags: string[]): Promise<Sim> {
  const args = [CLI, 'sim', '--json', '--count', String(count), ...flags];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const sim: Sim = { boards: [], stop: () => child.kill('SIGKILL') };
  process.on('exit', sim.stop);
  createInterface(child.stdout).on('line', (line) =>
    sim.boards.push(JSON.parse(line) as Sim['boards'][number]),
  );
  await until(() => sim.boards.length === count || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error(`mimifleet ${args.slice(1).join(' ')} failed.`);
  return sim;
}

export interface MeasuredEngine {
  client: FleetClient;
  usage(): Promise<{ cpuMs: number; residentBytes: number }>;
  stop(): Promise<unknown>;
}

/** Starts the built engine as a client would, but where its use of the machine can be read. */
export async function startMeasuredEngine(dataFolder: string): Promise<MeasuredEngine> {
  const started = Promise.withResolvers<ChildProcess>();
  const client = await connectToEngine({
    dataFolder,
    interfaceAddress: LOOPBACK,
    launch: async (_source, args) => {
      const execArgv = ['--import', new URL('usage-reporter.ts', import.meta.url).href];
      const child = fork(join(ROOT, 'out/main/engine-process.js'), args, {
        execArgv,
        env: engineEnvironment(),
      });
      started.resolve(child);
      return ((await once(child, 'exit')) as [number | null])[0];
    },
  });
  const child = await started.promise;
  return {
    client,
    async usage() {
      child.send('usage');
      return ((await once(child, 'message')) as [Awaited<ReturnType<MeasuredEngine['usage']>>])[0];
    },
    stop() {
      client.close();
      return once(child, 'exit');
    },
  };
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

/** Until the engine uses under a fifth of a core, as it does when it has nothing to do but hear its boards. */
export function untilQuiet(engine: MeasuredEngine): Promise<void> {
  return until(async () => {
    const before = await engine.usage();
    await sleep(QUIET_MS);
    return (await engine.usage()).cpuMs - before.cpuMs < QUIET_MS / 5;
  });
}

/** An engine holds its folder for a moment after its last client has left. */
export function untilNoEngine(dataFolder: string): Promise<void> {
  return until(() => {
    const unlock = lockFolder(dataFolder);
    unlock?.();
    return unlock !== null;
  });
}
