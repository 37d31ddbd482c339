import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useCli } from './cli.ts';

const cli = useCli();
let first, second, both;

beforeAll(async () => {
  const [sim] = await Promise.all([cli.sim(2, '--pairable', '--light'), cli.serve()]);
  [first, second] = sim.boards.map(({ id }) => id);
  both = `${first},${second}`;
  await cli.json('adopt', both);
  await cli.json('sim', 'image', '2.0.0', '--out', 'good.bin');
});

test('a damaged image is refused before any board is touched', async () => {
  const cut = cli.write('cut.bin', readFileSync(join(cli.folder, 'good.bin')).subarray(0, 500_000));
  const { error } = await cli.failing(1, 'update', cut, both);
  expect(error).toEqual({ code: 'bad-image', message: expect.stringMatching(/cut off/) });
  expect(await cli.json('firmware', 'history', first)).toEqual([]);
});

test('a board that has the image is skipped, and the next one goes alone in its place', async () => {
  const { stdout, stderr } = await cli.run('update', 'good.bin', first);
  expect(stdout).toMatch(/updated +1\.0\.0 -> 2\.0\.0/);
  expect(stderr).toMatch(/reboots, and keeps its output levels/);
  expect(await cli.json('update', '2.0.0', both)).toEqual([
    { id: first, result: 'skipped' },
    { id: second, result: 'updated' },
  ]);
});

test('an image that crashes reaches the first board only', async () => {
  await cli.json('sim', 'image', '3.0.0', '--fault', 'crash-on-boot', '--out', 'bad.bin');
  expect(await cli.failing(1, 'update', 'bad.bin', both)).toEqual([
    { id: first, result: 'rolled-back', reason: expect.stringMatching(/\w/) },
    { id: second, result: 'halted', reason: expect.stringMatching(/untouched/) },
  ]);
  const tried = (await cli.json('firmware', 'history', second)).map(({ toVersion }) => toVersion);
  expect(tried).not.toContain('3.0.0');
});

test('a build folder reaches a tag; a queued board sets the exit status, and the rollout can be cancelled', async () => {
  await cli.json('sim', 'image', '4.0.0', '--release', '--out', 'build');
  await cli.json('tag', second, 'night');
  const hours = [2, 3].map((ahead) => (new Date().getHours() + ahead) % 24).join('-');
  expect(await cli.failing(1, 'update', 'build', 'tag:night', '--hours', hours)).toEqual([
    { id: second, result: 'queued', reason: expect.stringMatching(/Held for the hours/) },
  ]);
  const [{ id }] = await cli.json('rollout');
  expect(await cli.json('rollout', 'cancel', String(id))).toMatchObject({
    state: 'cancelled',
    version: '4.0.0',
  });
  expect(await cli.json('firmware')).toContainEqual(
    expect.objectContaining({
      version: '2.0.0',
      boards: expect.arrayContaining([expect.objectContaining({ id: first })]),
    }),
  );
});
