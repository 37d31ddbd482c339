import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { buildTarball } from '../../scripts/installers/tarball.ts';
import { tempFolder } from '../support/temp-folder.ts';

test('the archive unpacks into one folder, named as it is, that anybody can run the app from', () => {
  const app = join(tempFolder(), 'unpacked');
  mkdirSync(app, { mode: 0o700 });
  writeFileSync(join(app, 'program'), '', { mode: 0o700 });
  writeFileSync(join(app, 'data'), '', { mode: 0o600 });
  symlinkSync('./data', join(app, 'link'));

  const file = buildTarball(app);
  const name = basename(file, '.tar.gz');
  const lines = execFileSync('tar', ['-tvzf', file], { encoding: 'utf8' }).trim().split('\n');
  expect(lines.map((line) => line.replace(/ +\d+ \S+ \S+/, '')).sort()).toEqual([
    `-rw-r--r-- root/root ${name}/data`,
    `-rwxr-xr-x root/root ${name}/program`,
    `drwxr-xr-x root/root ${name}/`,
    `lrwxr-xr-x root/root ${name}/link -> ./data`,
  ]);
});
