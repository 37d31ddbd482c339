import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitWords } from './words.ts';

test.each([
  ['  a   b ', ['a', 'b']],
  ['"" x', ['', 'x']],
  ['a"b c"', ['a"b', 'c"']],
  ["it's a\\ b", ["it's", 'a b']],
  ['C:\\new \\u4e2d \\', ['C:\\new', '\\u4e2d', '\\']],
])('%j splits into %j', (line, words) => {
  expect(splitWords(line)).toEqual({ words, unclosed: false });
});

test("any words survive stock's quoting rule", async () => {
  const word = fc.string({ unit: fc.constantFrom('a', ' ', '"', '\\', "'", '猫', '🐱') });
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      const line = words.map((each) => `"${each.replace(/[\\"]/g, '\\$&')}"`).join(' ');
      expect(splitWords(line)).toEqual({ words, unclosed: false });
    }),
    { seed: 1 },
  );
});
