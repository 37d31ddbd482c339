import { expect, test } from 'vitest';
import { buildOtadata } from '../../formats/otadata.ts';
import { inspectFile } from './inspect.ts';

test('a boot selection with one damaged copy is not called valid', () => {
  expect(inspectFile(buildOtadata(0).fill(1, 4096, 4100))).toMatchObject({
    kind: 'otadata',
    valid: false,
    problems: ['Copy 2 of the boot selection is damaged.'],
  });
});
