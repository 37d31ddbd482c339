import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { utf8Length } from '../../protocol/utf8-length.ts';
import { cutUtf8, oneLine, Utf8Stream } from './text.ts';

const RUNS = { seed: 1, numRuns: 300 };
const anyText = fc.string({
  unit: fc.constantFrom('a', '\n', '\x1b', 'é', '\u07ff', '\u0800', '猫', '🐱', '\ufeff'),
});
const utf8 = {
  encode: (text: string) => Buffer.from(text),
  decode: (bytes: Uint8Array) => Buffer.from(bytes).toString(),
};

test('a cut keeps the longest start that fits, in whole code points', async () => {
  await fc.assert(
    fc.property(anyText, fc.nat(30), (text, limit) => {
      const fits = new TextEncoder().encodeInto(text, new Uint8Array(limit)).read;
      expect(cutUtf8(text, limit)).toBe(text.slice(0, fits));
      expect(utf8Length(text)).toBe(Buffer.byteLength(text));
    }),
    RUNS,
  );
});

test('a line fits its limit, holds no control character and shows where it was cut', async () => {
  await fc.assert(
    fc.property(anyText, fc.integer({ min: 3, max: 30 }), (text, limit) => {
      const line = oneLine(text, limit);
      expect(Buffer.byteLength(line)).toBeLessThanOrEqual(limit);
      expect(line).not.toMatch(/[\p{Cc}\p{Cs}]/u);
      expect(line.endsWith('…')).toBe(Buffer.byteLength(text) > limit);
    }),
    RUNS,
  );
});

test('bytes decode the same wherever they are cut', async () => {
  const anyBytes = fc.oneof(anyText.map(utf8.encode), fc.uint8Array());
  await fc.assert(
    fc.property(anyBytes, fc.integer({ min: 1, max: 5 }), (bytes, size) => {
      const stream = new Utf8Stream(utf8);
      let text = '';
      for (let at = 0; at < bytes.length; at += size) text += stream.push(bytes.subarray(at, at + size));
      expect(text + stream.end()).toBe(utf8.decode(bytes));
    }),
    RUNS,
  );
});
