import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, vi } from 'vitest';
import { commandLine } from '../support/command.ts';

/** The built CLI, confined to loopback and to a data folder that lasts as long as the test file. */
export function useCli() {
  const folder = mkdtempSync(join(tmpdir(), 'mimifleet-cli-'));
  const data = join(folder, 'data');
  const running = new Set<ReturnType<typeof start>>();

  function start(...args: string[]) {
    const env = { ...process.env, MIMIFLEET_DATA: data, MIMIFLEET_INTERFACE: '127.0.0.1' };
    const child = spawn(...commandLine(args), {
      cwd: folder,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const chunks = { stdout: [], stderr: [] };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => chunks[name].push(chunk));
    const output = () => {
      const bytes = Buffer.concat(chunks.stdout);
      return { bytes, stdout: bytes.toString(), stderr: Buffer.concat(chunks.stderr).toString() };
    };
    const ended = once(child, 'close').then(([status]) => {
      running.delete(command);
      return { status, ...output() };
    });
    const command = {
      child,
      ended,
      /** The whole lines printed so far, as JSON. Throws if the command has ended, saying why. */
      documents() {
        if (child.exitCode !== null) throw new Error(`It exited with ${child.exitCode}: ${output().stderr}`);
        return output()
          .stdout.split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line));
      },
      stop(signal: NodeJS.Signals = 'SIGTERM') {
        child.kill(signal);
        return ended;
      },
    };
    running.add(command);
    return command;
  }

  /** Starts a command that runs until stopped, and waits for its first documents. */
  async function keep(count: number, ...args: string[]) {
    const command = start(...args, '--json');
    await vi.waitFor(() => expect(command.documents()).toHaveLength(count), { timeout: 45_000 });
    return command;
  }

  async function json(status: number, args: string[]) {
    const result = await start('--json', ...args).ended;
    expect(result.status, result.stderr).toBe(status);
    expect(result.stderr).not.toMatch(/^\s+at /m);
    return JSON.parse(result.stdout);
  }

  afterAll(async () => {
    await Promise.all([...running].map((command) => command.stop()));
    // The engine may still be closing its database.
    rmSync(folder, { recursive: true, force: true, maxRetries: 20 });
  });

  return {
    folder,
    data,
    start,
    run: (...args: string[]) => start(...args).ended,
    /** The document of a command that has to succeed. */
    json: (...args: string[]) => json(0, args),
    /** The document of a command that has to exit with `status`. */
    failing: (status: number, ...args: string[]) => json(status, args),
    /** Holds the engine and its links, which makes each further command quick. */
    serve: (...args: string[]) => keep(1, 'serve', ...args),
    async sim(count: number, ...args: string[]) {
      const command = await keep(count, 'sim', '--count', String(count), ...args);
      return { ...command, boards: command.documents() };
    },
    write(name: string, content: string | Uint8Array) {
      writeFileSync(join(folder, name), content);
      return name;
    },
  };
}
