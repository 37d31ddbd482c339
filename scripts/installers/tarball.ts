import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

/**
 * Packs electron-builder's unpacked app, and gives the path of the archive beside it. electron-builder's own
 * tar.gz target first downloads a 7-Zip.
 */
export function buildTarball(appFolder: string): string {
  const name = `${manifest.name}-${manifest.version}-linux-${process.arch}`;
  const file = join(dirname(appFolder), `${name}.tar.gz`);
  // Unpacked by root, it belongs to root and is readable by all, whoever built it and under whatever umask.
  const ownership = ['--owner=root:0', '--group=root:0', '--mode=u=rwX,go=rX'];
  // S leaves the targets of links alone.
  execFileSync('tar', ['-czf', file, ...ownership, `--transform=s,^\\.,${name},S`, '-C', appFolder, '.']);
  return file;
}
