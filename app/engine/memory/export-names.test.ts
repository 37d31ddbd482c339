import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportNames } from './export-names.ts';

test('only names that need it are changed', () => {
  expect(exportNames(['memory/记忆.md', 'a?.md', 'a_.md', 'A_.md', 'x', 'x/y', '../z', 'nul.md'])).toEqual([
    'memory/记忆.md',
    'a_ (3).md',
    'a_.md',
    'A_ (2).md',
    'x (2)',
    'x/y',
    '_._/z',
    '_nul.md',
  ]);
});

test('any paths get names that stay in the folder, and that no file system confuses', async () => {
  const piece = fc.constantFrom(
    ...'a A ß ss \u00e9 e\u0301 . .. / / \\ : * CON com1 ~1 .git'.split(' '),
    ' ',
    '\n',
    ' (2)',
  );
  const path = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(''));
  const collator = new Intl.Collator('en', { sensitivity: 'accent' });
  await fc.assert(
    fc.property(fc.uniqueArray(path, { maxLength: 12 }), (paths) => {
      const names = exportNames(paths);
      for (const [index, name] of names.entries()) {
        for (const part of name.split('/'))
          expect(part).not.toMatch(/^$|[. ]$|[\\:*\n]|^(con|com1)(\.|$)|^\.git$/i);
        const clashes = names.filter(
          (other) =>
            collator.compare(other.split('/').slice(0, name.split('/').length).join('/'), name) === 0,
        );
        expect(clashes, paths[index]).toHaveLength(1);
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});
