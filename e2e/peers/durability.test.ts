import { execFileSync } from 'node:child_process';
import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { startEngineProcess } from '../support/engine-process.ts';
import { tempFolder } from '../support/temp-folder.ts';

// No test can cut this computer's power, but what would outlast a cut shows in the system calls.
test('the key and the pairing are on the disk before the pairing is reported', async () => {
  expect(() => execFileSync('strace', ['-V']), 'This needs strace.').not.toThrow();
  const [dataFolder, trace] = [realpathSync(tempFolder()), join(tempFolder(), 'trace')];
  const calls = 'trace=fsync,fdatasync,/^rename,write,pwrite64';
  const wrapper = [
    'strace',
    '--daemonize',
    '-f',
    '--seccomp-bpf',
    '-y',
    '-s',
    '4096',
    '-e',
    calls,
    '-o',
    trace,
  ];
  const board = await startBoard({ light: true });
  const { app, leave } = await startEngineProcess({ dataFolder, wrapper });
  await app.call('fleet.addAddress', { address: `${board.host}:${board.port}` });
  await app.call('fleet.adopt', { boardId: board.id });
  await leave();

  const lines = readFileSync(trace, 'utf8').split('\n');
  const reported = lines.findIndex((line) => /\bwrite\(.*"adopted\\":true/.test(line));
  const steps = [
    /f(data)?sync\(.*-draft>/,
    /rename.*data\.key/,
    new RegExp(`f(data)?sync\\(\\d+<${dataFolder}>`),
    /pwrite64\(.*fleet\.db-wal>.*secrets\.key/,
    /pwrite64\(.*fleet\.db-wal>.*([0-9A-F]{2}:){31}/,
    /f(data)?sync\(.*fleet\.db-wal>/,
  ];
  let at = 0;
  for (const step of steps) {
    at = lines.findIndex((line, index) => index > at && step.test(line));
    expect(at, String(step)).toBeGreaterThan(0);
  }
  expect(at).toBeLessThan(reported);
});
