import { expect, test } from 'vitest';
import { mergeFile } from './merge.ts';

function merge(path: string, ...texts: string[]) {
  const [base, mine, theirs] = texts.map((text) => Buffer.from(text));
  const merged = mergeFile(path, { base, mine, theirs });
  return merged && Buffer.from(merged).toString();
}

test.for([
  ['changes far apart', 'a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\n', 'A\nb\nC\n'],
  ['additions at the end', 'a', 'a\nmine', 'a\ntheirs\n', 'a\ntheirs\nmine\n'],
  ['an addition after a changed line', 'a\n', 'A\n', 'a\nb\n', 'A\nb\n'],
  ['an addition that has arrived already', 'a\n', 'a\nb\n', 'a\nb\nc\n', 'a\nb\nc\n'],
  ['a side saved on Windows', 'a\nb\nc\n', '\ufeffA\r\nb\r\nc\r\n', 'a\nb\nC\n', 'A\nb\nC\n'],
  ['changes of one line', 'a\n', 'b\n', 'c\n', null],
  ['a change of a removed line', 'a\nb\n', 'a\n', 'a\nB\n', null],
  ['binary files', 'a\n\0\nc\n', 'A\n\0\nc\n', 'a\n\0\nC\n', null],
] as const)('%s', ([, base, mine, theirs, merged]) => {
  expect(merge('x.md', base, mine, theirs)).toBe(merged);
});

test('a schedule merges job by job, whatever has run meanwhile', () => {
  const job = (id: string, more = {}) => ({
    id,
    name: id,
    kind: 'every',
    interval_s: 60,
    message: 'm',
    ...more,
  });
  const cron = (...sides: object[][]) =>
    JSON.parse(merge('cron.json', ...sides.map((jobs) => JSON.stringify({ jobs }))) ?? 'null');
  const ran = { last_run: 5, next_run: 65 };
  expect(
    cron(
      [job('a'), job('b')],
      [job('a', { enabled: false }), job('c')],
      [job('a', ran), job('b', ran), job('d')],
    ),
  ).toEqual({
    jobs: [job('a', { enabled: false, ...ran }), job('d'), job('c')],
  });
  expect(cron([job('a')], [job('a', { message: 'x' })], [job('a', { message: 'y' })])).toBeNull();
});
