import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../support/temp-folder.ts';

const HEAP_MEGABYTES = 256;
const HANG_MS = 30_000;

function keep(input: Uint8Array) {
  const path = join(mkdtempSync(join(tmpdir(), 'mimifleet-find-')), 'input');
  writeFileSync(path, input);
  return path;
}

/** Runs the driver on the targets after this one. Gives the target that it died or hung in, if it did. */
async function drive(after: string, found: (what: string, input: Uint8Array) => void, table: string[]) {
  const folder = tempFolder();
  const current = join(folder, 'input');
  writeFileSync(current, '');
  const driver = fork(new URL('fuzz/driver.ts', import.meta.url), [after], {
    cwd: folder,
    execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
    serialization: 'advanced',
  });
  onTestFinished(() => void driver.kill('SIGKILL'));
  let running = '';
  driver.on('message', ({ name, executions, cpuMs, finds }) => {
    running = name;
    if (finds) table.push(`${name}: ${executions} inputs, ${cpuMs} ms`);
    for (const [find, input] of finds ?? []) found(`${name}: ${find}`, input);
  });
  let lastChange = 0;
  const watchdog = setInterval(() => {
    if (lastChange === (lastChange = statSync(current).mtimeMs)) driver.kill('SIGKILL');
  }, HANG_MS);
  const [status] = await once(driver, 'close');
  clearInterval(watchdog);
  if (status === 0) return null;
  found(`${running}: It ${driver.killed ? 'hangs' : 'ends the process'}.`, readFileSync(current));
  return running;
}

/** `MIMIFLEET_FUZZ` is a pattern for the names of the targets to run. */
test('every parser gives a result or its own kind of error, in bounded time and memory', async () => {
  const table: string[] = [];
  const finds: string[] = [];
  const found = (what: string, input: Uint8Array) => {
    finds.push(what);
    console.error(`${what} (${keep(input)})`);
  };
  let after = await drive('', found, table);
  while (after) after = await drive(after, found, table);
  console.log(`${table.join('\n')}\n${table.length} parsers`);
  expect(finds).toEqual([]);
  expect(table.length).toBeGreaterThan(0);
});
