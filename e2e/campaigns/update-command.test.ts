import { once } from 'node:events';
import { expect, test } from 'vitest';
import { useCli } from '../cli/cli.ts';

const cli = useCli();

test('with 5 of 30 offline, Ctrl-C stops nothing, 25 are updated, and the exit status says that 5 are queued', async () => {
  const [staying, leaving] = await Promise.all(
    [25, 5].map((count) => cli.sim(count, '--pairable', '--light')),
  );
  const idsOf = ({ boards }) => boards.map(({ id }) => id);
  await cli.json('adopt', [...idsOf(staying), ...idsOf(leaving)].join());
  await cli.json('sim', 'image', '2.0.0', '--out', 'good.bin');
  await leaving.stop();
  const all = [...idsOf(leaving), ...idsOf(staying)].join();

  const interrupted = cli.start('update', 'good.bin', all, '--watch', '1');
  await once(interrupted.child.stderr, 'data');
  await interrupted.stop('SIGINT');
  const results = (name) => [
    ...idsOf(leaving).map((id) => ({ id, result: 'queued', reason: expect.stringMatching(/\w/) })),
    ...idsOf(staying).map((id) => ({ id, result: name })),
  ];
  expect(await cli.failing(1, 'rollout', 'follow', '1')).toEqual(results('updated'));
  expect(await cli.failing(1, 'update', 'good.bin', all)).toEqual(results('skipped'));
});
