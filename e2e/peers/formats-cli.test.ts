import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { useCli } from '../cli/cli.ts';
import { fixtureNames, fixturePath, readFixture } from './fixtures.ts';

const cli = useCli();
beforeAll(() => cli.serve());

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const sorted = (files) =>
  files.map(({ path, size, sha256 }) => ({ path, size, sha256 })).sort((a, b) => (a.path < b.path ? -1 : 1));

test('esptool accepts an image from `sim image`', async () => {
  const { path } = await cli.json('sim', 'image', '2.3.4', '--out', 'virtual.bin');
  const { error, status, stdout, stderr } = spawnSync('esptool', ['image-info', path], { encoding: 'utf8' });
  if (error)
    throw new Error("esptool is missing from PATH. Install conda-forge's esptool.", { cause: error });
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/Detected image type: ESP32-S3/);
  expect(stdout).toMatch(/Checksum: \w+ \(valid\)/);
  expect(stdout).toMatch(/Validation hash: \w+ \(valid\)/);
  expect(stdout).toMatch(/App version: 2\.3\.4/);
});

test('a board started from a stock dump syncs every file byte for byte', async () => {
  const { files } = readFixture('stock-board').manifest;
  const sim = await cli.sim(1, '--pairable', '--from', fixturePath('stock-board'));
  const [{ id }] = sim.boards;
  await cli.json('adopt', id);
  await cli.json('sync', id);
  // With the board gone, all that follows comes from SQLite.
  await sim.stop();
  await expect
    .poll(async () => (await cli.json('list', '--wait', '0')).find((row) => row.id === id).status)
    .toBe('offline');

  expect(await cli.json('files', 'ls', id)).toEqual(expect.arrayContaining(sorted(files)));
  for (const file of files) {
    expect(sha256((await cli.run('files', 'cat', id, file.path)).bytes), file.path).toBe(file.sha256);
  }
  const conversations = (await cli.json('chat', id, '--list')).map(({ path }) => path);
  const sessions = files.map(({ path }) => path).filter((path) => path.startsWith('sessions/'));
  expect(conversations).toEqual(expect.arrayContaining(sessions));
  expect((await cli.json('chat', id, '--conversation', sessions[0])).items).not.toEqual([]);
}, 240_000);

test.each(fixtureNames())('inspect agrees with the manifest of %s', async (name) => {
  const { app, apps, files = [], unreadable, listedTwice, entries, nvs } = readFixture(name).manifest;
  const found = await cli.json('inspect', fixturePath(name));
  const whole = files.filter(({ path }) => !listedTwice?.some((twice) => twice.path === path));
  expect(sorted(found.files)).toEqual(sorted(whole));
  if (!name.endsWith('-blank')) expect(found.valid).toBe(app?.valid ?? !(unreadable || listedTwice));
  const { chip, projectName: project, version } = app ?? apps?.ota_0 ?? {};
  if (chip) expect(found).toMatchObject({ chip, project, version });
  expect(found.settingKeys).toEqual(
    (entries ?? nvs?.entries ?? []).map((entry) => `${entry.namespace}/${entry.key}`),
  );
  expect(JSON.stringify(found)).not.toContain('FAKE');
});

test.each(['stock-board', 'spiffs-aged', 'spiffs-edge', 'spiffs-name32'])(
  'import keeps every file of %s',
  async (name) => {
    const { id } = await cli.json('import', fixturePath(name));
    expect(sorted(await cli.json('files', 'ls', id))).toEqual(sorted(readFixture(name).manifest.files));
  },
);

test('import names a damaged file, and refuses what holds no files', async () => {
  const { problems } = await cli.json('import', fixturePath('spiffs-cut-overwrite-unreadable'));
  expect(problems).toEqual([expect.stringContaining('memory/MEMORY.md')]);
  expect((await cli.failing(1, 'import', fixturePath('app-valid'))).error.code).toBe('bad-image');
});

const REFUSALS = {
  'app-esp32c3': /ESP32-C3/,
  'app-flipped-byte': /damaged/,
  'app-other-project': /porch_light/,
  'app-too-large': /large|slot/,
  'app-truncated': /cut off/,
  'app-valid': /stock/i,
  merged: /merged|whole flash|dump/,
};

test.each([...fixtureNames().filter((name) => name.startsWith('app-')), 'merged'])(
  'update refuses %s with the reason',
  async (name) => {
    expect(REFUSALS).toHaveProperty([name]);
    const { error } = await cli.failing(1, 'update', fixturePath(name), 'all');
    expect(error).toEqual({ code: 'bad-image', message: expect.stringMatching(REFUSALS[name]) });
  },
);
