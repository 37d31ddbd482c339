import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { extractFile, listPackage } from '@electron/asar';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { expect, test } from 'vitest';
import lock from '../../package-lock.json' with { type: 'json' };
import { useCli } from '../cli/cli.ts';

const cli = useCli();
const { MIMIFLEET_TEST_APP: app, MIMIFLEET_TEST_DEB: deb } = process.env;
const root = join(app, '../../..');
const executable = realpathSync(app);
const archive = join(dirname(executable), 'resources/app.asar');
const files = listPackage(archive, { isPack: false });

test('the fuses in the executable are the hardened ones', async () => {
  const wire = await getCurrentFuseWire(executable);
  const expected = {
    RunAsNode: '0',
    EnableNodeOptionsEnvironmentVariable: '0',
    EnableNodeCliInspectArguments: '0',
    GrantFileProtocolExtraPrivileges: '0',
    EnableCookieEncryption: '1',
    EnableEmbeddedAsarIntegrityValidation: '1',
    OnlyLoadAppFromAsar: '1',
  };
  const read = Object.keys(expected).map((name) => [name, String.fromCharCode(wire[FuseV1Options[name]])]);
  expect(Object.fromEntries(read)).toEqual(expected);
});

test('the command runs no script that it is given', () => {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const { status, stderr } = spawnSync(join(root, 'usr/bin/mimifleet'), [import.meta.filename], { env });
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining('unknown command')]);
});

test('an engine that the command starts on a folder that is held leaves it alone', async () => {
  await cli.serve();
  const address = () => readFileSync(join(cli.data, 'engine.address'), 'utf8');
  const before = address();
  const engine = join(archive, 'out/main/engine-process.js');
  expect(await cli.run(engine, cli.data, String(process.pid), '127.0.0.1')).toMatchObject({ status: 0 });
  expect(address()).toBe(before);
});

test('it holds each package that the product needs, and no other', () => {
  const packed = files
    .filter((path) => /\/node_modules\/(@[^/]+\/)?[^/]+\/package\.json$/.test(path))
    .map((path) => JSON.parse(String(extractFile(archive, path.slice(1)))))
    .map(({ name, version }) => `${name}@${version}`);
  const locked = Object.entries(lock.packages)
    .filter(([path, { dev, devOptional }]) => path && !dev && !devOptional)
    .map(([path, entry]) => ({ ...entry, id: `${path.split('node_modules/').at(-1)}@${entry.version}` }));
  // That one is C++ headers.
  const needed = locked.filter(({ id, optional }) => !optional && !id.startsWith('node-addon-api@'));
  expect(needed.map(({ id }) => id).filter((id) => !packed.includes(id))).toEqual([]);
  expect(packed.filter((id) => !locked.some((entry) => entry.id === id))).toEqual([]);
});

test("it holds this system's native modules, and no other's", () => {
  const native = files.filter((path) => /\.(node|bare)$/.test(path));
  expect(native).toEqual(Array(3).fill(expect.stringContaining(`linux-${process.arch}`)));
});

test('the desktop entry is valid, and the icon and the udev rule are in their places', () => {
  const entry = join(root, 'usr/share/applications/mimifleet.desktop');
  expect(spawnSync('desktop-file-validate', [entry], { encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
  // Electron takes the window's class from this name, and a dock finds the icon by the class.
  const { desktopName } = JSON.parse(String(extractFile(archive, 'package.json')));
  expect(basename(entry)).toBe(desktopName);
  expect(readFileSync(entry, 'utf8')).toContain(`StartupWMClass=${basename(desktopName, '.desktop')}\n`);
  expect(readFileSync(join(root, 'usr/share/icons/hicolor/scalable/apps/mimifleet.svg'), 'utf8')).toContain(
    '<svg',
  );
  expect(readFileSync(join(root, 'usr/lib/udev/rules.d/70-mimifleet.rules'), 'utf8')).toContain('uaccess');
});

test('on a system with nothing installed, apt brings what the window and the list of ports need', () => {
  const bare = [
    '-o',
    'Dir::State::status=/dev/null',
    '-o',
    'Dir::Cache::pkgcache=',
    '--no-install-recommends',
  ];
  const plan = String(execFileSync('apt-get', [...bare, '--simulate', 'install', deb]));
  for (const name of ['mimifleet', 'libx11-xcb1', 'udev']) expect(plan).toContain(`Inst ${name} `);
});

test("only the sandbox's helper is privileged", () => {
  const entries = String(execFileSync('dpkg-deb', ['--contents', deb]))
    .trim()
    .split('\n');
  expect(entries.filter((line) => !/^(.rw[x-]r-[x-]r-[x-]|lrwxrwxrwx) root\/root/.test(line))).toEqual([
    expect.stringMatching(/^-rwsr-xr-x root\/root .*\/chrome-sandbox$/),
  ]);
});
