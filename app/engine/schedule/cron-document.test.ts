import { expect, test } from 'vitest';
import { parseCron } from './cron-document.ts';

test('a cron.json that is nested too deep to write again counts as damaged', () => {
  const nested = (depth: number) => Buffer.from(`{"jobs":${'['.repeat(depth)}${']'.repeat(depth)}}`);
  expect(parseCron(nested(9))).not.toBeNull();
  expect(parseCron(nested(20_000))).toBeNull();
});
