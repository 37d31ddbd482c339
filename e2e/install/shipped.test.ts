import { expect, test } from 'vitest';
import { useCli } from '../cli/cli.ts';
import { SHIPPED_VERSION } from './shipped-version.ts';

const cli = useCli();

test('the firmware that came along sets up a blank board, replaces stock, and updates', async () => {
  const sims = [['--blank'], ['--stock'], ['--pairable']].map((options) => cli.sim(1, '--light', ...options));
  const [blank, stock, managed] = (await Promise.all(sims)).map(({ boards }) => boards[0]);
  await cli.serve();
  await cli.json('setup', cli.write('class.csv', 'name\nAda\n'), blank.serial);
  await cli.json('migrate', SHIPPED_VERSION, stock.serial);
  await cli.json('adopt', managed.id);
  await cli.json('update', SHIPPED_VERSION, managed.id);
  const [{ boards }] = await cli.json('firmware');
  expect(boards.map(({ id }) => id).sort()).toEqual([blank.id, stock.id, managed.id].sort());
}, 240_000);
