import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';

// Each benchmark has a process, and the machine, to itself. `npm run bench -- NAME` runs one.
const wanted = process.argv.slice(2);
const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.bench.ts'))
  .map((file) => file.replace('.bench.ts', ''));

const unknown = wanted.filter((name) => !names.includes(name));
if (unknown.length > 0)
  throw new Error(`No benchmark ${unknown.join(', ')}. There are: ${names.join(', ')}.`);

console.log(`${cpus().length} × ${cpus()[0]?.model ?? 'unknown processor'}, Node ${process.version}`);
for (const name of wanted.length > 0 ? wanted : names) {
  console.log(`\n${name}`);
  const script = join(import.meta.dirname, `${name}.bench.ts`);
  if (spawnSync(process.execPath, [script], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
