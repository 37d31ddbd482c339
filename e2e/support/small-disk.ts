import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { tempFolder } from './temp-folder.ts';

/** A real file system of 32 MB, mounted where only the processes under `wrapper` see it. Any user can have one. */
export async function mountSmallDisk() {
  const mountPoint = tempFolder();
  const script = 'mount -t tmpfs -o size=32m none "$0" && echo && exec cat';
  const holder = spawn('unshare', ['--user', '--map-root-user', '--mount', 'sh', '-c', script, mountPoint], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void holder.kill());
  if (!(await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit').then(() => null)]))) {
    throw new Error('This check needs Linux with user namespaces, and unshare and nsenter from util-linux.');
  }
  const wrapper = ['nsenter', '--target', String(holder.pid), '--user', '--mount', '--preserve-credentials'];
  const outside = `/proc/${holder.pid}/root${mountPoint}`;
  mkdirSync(join(outside, 'data'));
  return {
    wrapper,
    dataFolder: join(mountPoint, 'data'),
    seenFromHere: join(outside, 'data'),
    fill() {
      for (const bytes of [1 << 20, 512]) {
        try {
          for (;;) appendFileSync(join(outside, 'ballast'), Buffer.alloc(bytes));
        } catch (error) {
          if (error.code !== 'ENOSPC') throw error;
        }
      }
    },
    free: () => rmSync(join(outside, 'ballast')),
    remount: (mode: 'ro' | 'rw') =>
      execFileSync(wrapper[0], [...wrapper.slice(1), 'mount', '-o', `remount,bind,${mode}`, mountPoint]),
  };
}
