import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** A pty in `folder` whose far end is a virtual board's port. `pull` ends it, as a pulled cable would. */
export async function openPty({ serial }: { serial: string }, folder: string) {
  if (spawnSync('socat', ['-V']).error) throw new Error('This check needs socat.');
  const path = join(folder, 'tty');
  const socat = spawn('socat', [`pty,raw,echo=0,link=${path}`, `tcp:${new URL(serial).host},nodelay`]);
  while (!existsSync(path)) {
    if (socat.exitCode !== null) throw new Error('socat made no pty.');
    await sleep(10);
  }
  return { path, pull: () => void socat.kill('SIGKILL') };
}
