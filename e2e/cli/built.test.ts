import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transform } from 'esbuild';
import { expect, test } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { useCli } from './cli.ts';

const BUILT = join(import.meta.dirname, '../../out/main');
const cli = useCli();

// A chunk that is loaded only on demand can be broken with every other test passing, as most run the source.
test('every chunk of the build parses', async () => {
  const chunks = readdirSync(BUILT).filter((name) => name.endsWith('.js'));
  expect(chunks).toContain('mimifleet.js');
  for (const sourcefile of chunks)
    await transform(readFileSync(join(BUILT, sourcefile)), { sourcefile, format: 'esm' });
});

test('the built engine reads a workbook', async () => {
  const roster = cli.write(
    'class.xlsx',
    await writeXlsx([
      ['name', 'tags'],
      ['Zoë', '3b'],
    ]).toBuffer(),
  );
  expect(await cli.json('setup', roster, '--dry-run')).toMatchObject([{ name: 'Zoë', tags: ['3b'] }]);
});
