import { expect, test } from 'vitest';
import { parseRange } from './address-range.ts';

test.each([
  ['192.168.1.77/24', '192.168.1.1', '192.168.1.254', 254],
  ['192.168.1.*', '192.168.1.1', '192.168.1.254', 254],
  [' 192.168.1.010 – 12 ', '192.168.1.10', '192.168.1.12', 3],
  ['10.0.0.250-10.0.1.5', '10.0.0.250', '10.0.1.5', 12],
  ['10.0.0.0/20', '10.0.0.1', '10.0.15.254', 4094],
  ['10.0.0.7/32', '10.0.0.7', '10.0.0.7', 1],
])('%s runs from %s to %s', (typed, first, last, length) => {
  const hosts = parseRange(typed);
  expect([hosts[0], hosts.at(-1), hosts.length]).toEqual([first, last, length]);
});

test.each([
  '',
  'lan',
  '192.168.1',
  '192.168.1.9-3',
  '192.168.1.0/33',
  '1.2.3.256',
  '224.0.0.0/24',
  '0.0.0.0/24',
])('"%s" is not a range', (typed) => expect(() => parseRange(typed)).toThrow('not a range'));

test('a range above the limit is refused, with its size', () => {
  expect(() => parseRange('10.0.0.0/8')).toThrow('16777214 addresses, and a scan takes 4096');
});

test('a number of endless digits is refused without being searched', () => {
  expect(() => parseRange(`${'0'.repeat(500_000)}10.0.0.1-5`)).toThrow('is not a range');
});
