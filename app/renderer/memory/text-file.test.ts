import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText, fromEditable, toEditable } from './text-file.ts';

const pieces = fc.array(fc.constantFrom('a', '植', '🌱', ' ', '\n', '\r\n', '\r', '\uFEFF'), {
  maxLength: 30,
});

test('a file that is opened and saved unchanged keeps every byte', async () => {
  await fc.assert(
    fc.property(pieces, (parts) => {
      const bytes = new TextEncoder().encode(parts.join(''));
      const exact = decodeText(bytes)!;
      expect(new TextEncoder().encode(fromEditable(toEditable(exact), exact))).toEqual(bytes);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['a BOM and CRLF', '\uFEFFa\r\nb\r\n', 'a\nnew\nb\n', '\uFEFFa\r\nnew\r\nb\r\n'],
  ['mixed line ends', 'a\r\nb\nc\nd', 'new\na\nb\nc\nd!', 'new\na\r\nb\nc\nd!'],
  ['no line end at all', 'a', 'a\nb', 'a\nb'],
])('an edit to a file with %s changes only the edited lines', (_, original, edited, saved) => {
  expect(fromEditable(edited, original)).toBe(saved);
});

test('what is not UTF-8 text is never offered for editing', () => {
  expect(decodeText(Uint8Array.of(0x61, 0xe6, 0xa4))).toBeNull();
  expect(decodeText(Uint8Array.of(0x61, 0x00, 0x62, 0x00))).toBeNull();
});
