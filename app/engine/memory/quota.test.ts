import { expect, test } from 'vitest';
import { Quota } from './quota.ts';

const MEGABYTE = 1024 * 1024;

test('the first sync of the fullest board fits, and endless rewrites do not until the user asks', () => {
  const quota = new Quota({ versions: 0, bytes: 0 });
  quota.begin(false);
  for (let file = 0; file < 32_767; file++) quota.spendOnFile(512, 0);
  expect(() => quota.spendOnFile(16 * MEGABYTE, 0) ?? quota.spendOnFile(MEGABYTE, 0)).toThrow(
    'more than 16 MB an hour',
  );
  quota.begin(true);
  expect(() => quota.spendOnFile(16 * MEGABYTE, 0)).not.toThrow();
});

test('a history that is too large grows only when the user asks', () => {
  const quota = new Quota({ versions: 1024, bytes: 1023 * MEGABYTE });
  quota.begin(false);
  quota.stored(1);
  expect(() => quota.begin(false)).toThrow('over 1024 MB');
  expect(() => quota.begin(true)).not.toThrow();
});
