import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { unpackIfGzip } from './gzip.ts';

test('a gzip file is unpacked up to 32 MB, and other bytes are left alone', () => {
  const megabytes = (count: number) => Buffer.concat(Array(count).fill(gzipSync(Buffer.alloc(1 << 20))));
  expect(unpackIfGzip(megabytes(2))).toHaveLength(2 << 20);
  expect(() => unpackIfGzip(megabytes(33))).toThrow('it holds more than 32 MB');
  expect(unpackIfGzip(Buffer.of(0x1f, 0x8b, 0))).toHaveLength(3);
});
