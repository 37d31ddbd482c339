import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inert } from './output.ts';
import { formatTime, table } from './text.ts';

const unit = fc
  .oneof(fc.nat(0xa0), fc.constantFrom(0x202e, 0x2066, 0x53a8))
  .map((code) => String.fromCharCode(code));

test('no control character but newline and tab gets through, and JSON keeps its meaning', async () => {
  await fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(inert(text).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e\u2066]/u);
      expect(JSON.parse(inert(JSON.stringify(text)))).toBe(text);
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('columns line up with wide characters, and a cell stays on its line', () => {
  const rows = [
    ['厨房', '5', 'one\ntwo'],
    ['attic', '120', ''],
  ];
  expect(table(rows, [1])).toEqual(['厨房     5  one\\ntwo', 'attic  120']);
});

test('a time is local, and one that no clock shows is a dash', () => {
  expect(formatTime(new Date(2026, 2, 18, 14, 5, 9).getTime())).toBe('2026-03-18 14:05:09');
  expect(formatTime(1e300)).toBe('-');
});
