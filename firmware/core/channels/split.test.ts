import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitText } from './split.ts';

const CHARACTERS = ['a', ' ', '\n', '你', '。', '𠮷', '😀', '👍🏽', '👨‍👩‍👧‍👦', '❤️', '1️⃣', 'e\u0301'];
const characters = (text: string) => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);

test('Chinese and emoji come through every cut whole', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...CHARACTERS), { maxLength: 120, size: 'max' }),
      fc.integer({ min: 12, max: 60 }),
      (source, limit) => {
        const pieces = splitText(source.join(''), limit);
        expect(pieces.flatMap(characters)).toEqual(source);
        expect(Math.max(...pieces.map((piece) => piece.length))).toBeLessThanOrEqual(limit);
      },
    ),
    { seed: 3, numRuns: 200 },
  );
});

test('a paragraph break is preferred to a later space', () => {
  expect(splitText('one two three\n\nfour five six', 22)).toEqual(['one two three\n\n', 'four five six']);
});

test('a run of modifiers with no end is still cut between code points', () => {
  const pieces = splitText('🏽'.repeat(100), 41);
  expect(pieces.map((piece) => piece.length)).toEqual([40, 40, 40, 40, 40]);
});
