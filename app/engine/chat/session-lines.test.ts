import { expect, test } from 'vitest';
import { parseLines } from './session-lines.ts';

const LINE = '{"role":"user","content":"Hi","ts":1}\n';
const count = (text: string) => parseLines(Buffer.from(text)).length;

test('a torn, nested or overlong line hides no message after it', () => {
  const odd = ['{"role":"user","cont', `${'['.repeat(900_000)}\n`, `${'{"role":['.repeat(1_000_000)}\n`];
  expect(odd.map((start) => count(start + LINE))).toEqual([1, 1, 1]);
});

test('a file is given up after ten thousand lines that are no message', () => {
  expect([9999, 10_000].map((lines) => count(`${LINE}${'x\n'.repeat(lines)}${LINE}`))).toEqual([2, 1]);
});
