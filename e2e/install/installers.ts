import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { writeVirtualRelease } from '../../app/simulator/virtual-image.ts';
import { findElectron } from '../../scripts/electron-runtime.ts';
import { writeFirmwareBundle } from '../../scripts/firmware-bundle.ts';
import { packApp } from '../../scripts/installers/build.ts';
import { buildDeb } from '../../scripts/installers/deb.ts';
import { SHIPPED_VERSION } from './shipped-version.ts';

export const ROOT = resolve(import.meta.dirname, '../..');

/** A user's: without the checkout's programs and what `npm run` adds, and with the Node in the folder `node`. */
function userEnvironment(node: string) {
  const path = process.env.PATH!.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const isFromNpmRun = (name: string) => /^npm_(?!config_(registry|cache)$)/.test(name);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isFromNpmRun(name))),
    PATH: [node, ...path, '/usr/sbin', '/sbin'].join(delimiter),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_fund: 'false',
  };
}

function run(cwd: string, [command, ...args]: string[], node = dirname(process.execPath)) {
  return new Promise<{ status: unknown; stdout: string; output: string }>((resolve) => {
    execFile(command, args, { cwd, env: userEnvironment(node), timeout: 600_000 }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, output: stdout + stderr }),
    );
  });
}

export function succeed<Result extends { status: unknown; output: string }>(result: Result) {
  assert.equal(result.status, 0, `${result.status}: ${result.output}`);
  return result;
}

const must = async (cwd: string, ...command: string[]) => succeed(await run(cwd, command)).stdout;

/** The working tree as a repository of its own, not yet built, with a firmware where the release workflow puts it. */
export async function checkOut(folder: string) {
  const checkout = join(folder, 'checkout');
  const files = await must(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(checkout, file));
  }
  await must(checkout, 'git', 'init');
  await must(checkout, 'git', 'add', '--all');
  const anonymous = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false'];
  await must(checkout, 'git', ...anonymous, 'commit', '--message', 'Working tree');
  await must(checkout, 'npm', 'ci', '--ignore-scripts');
  await writeFirmwareBundle();
  await writeVirtualRelease(join(checkout, 'resources/firmware'), { version: SHIPPED_VERSION });
  return { checkout, gitUrl: `git+file://${checkout}` };
}

/** It builds the checkout, as it must for one who packs a fresh clone. */
export async function npmPack(checkout: string) {
  return join(checkout, (await must(checkout, 'npm', 'pack', '--silent')).trim());
}

export async function installWithNpm(prefix: string, args: string[], node?: string) {
  const result = await run(
    dirname(prefix),
    ['npm', 'install', '--global', '--prefix', prefix, ...args],
    node,
  );
  return { ...result, command: join(prefix, 'bin/mimifleet') };
}

/** Builds the real package around the Electron that the journeys use, and has dpkg install it under `root`. */
export async function installDeb(checkout: string, root: string) {
  const electron = findElectron();
  assert(electron, "These tests need Electron's runtime: run `node node_modules/electron/install.js`.");
  const electronDist = dirname(electron);
  const electronVersion = readFileSync(join(electronDist, 'version'), 'utf8').trim();
  const directories = { output: `${root}-dist` };
  const file = await buildDeb(
    await packApp(checkout, { electronDist, electronVersion, directories }, true),
    'none',
  );
  mkdirSync(join(root, 'var/lib/dpkg'), { recursive: true });
  // That root holds no other package. What this one depends on is checked against the real system's lists.
  const options = [`--root=${root}`, `--log=${root}.log`, '--force-depends', '--force-not-root'];
  await must(root, 'dpkg', ...options, '--install', file);
  return { file, app: join(root, 'usr/bin/mimifleet-desktop'), command: join(root, 'usr/bin/mimifleet') };
}
