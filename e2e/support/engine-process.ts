import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { FleetClient } from '../../app/api/client.ts';
import { connectToEngine, engineEnvironment } from '../../app/engine/process/connect.ts';
import { BIN } from './command.ts';

const BUILT_ENGINE = join(import.meta.dirname, '../../out/main/engine-process.js');

/** Where, and under what, an engine or a command runs. */
export interface Place {
  dataFolder: string;
  /** The way to the same folder for this process, if that differs. */
  seenFromHere?: string;
  /** A command that runs the rest of the line, as the same process. */
  wrapper?: string[];
  env?: Record<string, string>;
}

export interface EngineProcess {
  app: FleetClient;
  child: ChildProcess;
  kill(): Promise<unknown>;
  /** Resolves once it has ended by itself. */
  leave(): Promise<unknown>;
}

/** The built engine, in a process of its own that is killed when the test ends. */
export async function startEngineProcess(place: Place): Promise<EngineProcess> {
  const { dataFolder, seenFromHere = dataFolder, wrapper = [], env } = place;
  let child: ChildProcess;
  let exited: Promise<unknown[]>;
  const kill = () => (child?.kill('SIGKILL'), exited);
  onTestFinished(kill);
  const app = await connectToEngine({
    dataFolder: seenFromHere,
    interfaceAddress: '127.0.0.1',
    async launch(_source, [, ...rest]) {
      const [command, ...args] = [...wrapper, process.execPath, BUILT_ENGINE, dataFolder, ...rest];
      child = spawn(command, args, { env: { ...engineEnvironment(), ...env }, stdio: 'ignore' });
      return (await (exited = once(child, 'exit')))[0];
    },
  });
  return { app, child, kill, leave: () => (app.close(), exited) };
}

export function runCommand({ dataFolder, wrapper = [], env }: Place, ...line: string[]) {
  const [command, ...args] = [
    ...wrapper,
    process.execPath,
    BIN,
    '--data',
    dataFolder,
    '--interface',
    '127.0.0.1',
    ...line,
  ];
  return new Promise<{ status: number; stdout: string; stderr: string }>((resolve) =>
    execFile(command, args, { env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
    ),
  );
}

export async function adopt(app: FleetClient, { host, port }: { host: string; port: number }) {
  const { id } = await app.call('fleet.addAddress', { address: `${host}:${port}` });
  return app.call('fleet.adopt', { boardId: id });
}

export const untilOnline = (app: FleetClient, selector = 'all') =>
  app.call('fleet.select', { selector, scope: 'adopted', until: 'online', waitMs: 60_000 });
