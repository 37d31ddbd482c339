import { expect, test } from 'vitest';
import { useCli } from '../cli/cli.ts';
import { fixturePath, readFixture } from './fixtures.ts';

const cli = useCli();

test('the commands back up stock-board, copy it to a blank board, move it, and move it back', async () => {
  const expected = readFixture('stock-board').manifest.files.map(({ path, size, sha256 }) => ({
    path,
    size,
    sha256,
  }));
  const holdsAll = async (id: string) =>
    expect(await cli.json('files', 'ls', id)).toEqual(expect.arrayContaining(expected));
  const [[stock], [blank]] = await Promise.all([
    cli.sim(1, '--stock', '--from', fixturePath('stock-board')).then((sim) => sim.boards),
    cli.sim(1, '--blank', '--light').then((sim) => sim.boards),
    cli.json('sim', 'image', '2.0.0', '--release', '--out', 'build'),
  ]);

  expect(await cli.json('backup', stock.serial)).toMatchObject({ id: stock.id, result: 'good', files: 66 });
  // Stock's console reaches only part of the files, and a sync through it must not undo the backup.
  await cli.json('adopt', stock.serial);
  await holdsAll(stock.id);

  expect(await cli.json('flash', 'build', blank.serial)).toMatchObject([{ id: blank.id, booted: true }]);
  expect(await cli.json('restore', stock.id, blank.serial, '--yes')).toMatchObject({
    id: blank.id,
    files: 66,
  });
  await holdsAll(blank.id);

  expect(await cli.json('migrate', 'build', stock.serial)).toMatchObject([
    { id: stock.id, result: 'migrated' },
  ]);
  await holdsAll(stock.id);
  expect(await cli.json('unmigrate', stock.id, stock.serial)).toMatchObject({ result: 'restored' });
  expect(await cli.json('backups', stock.id)).toHaveLength(3);
}, 180_000);
