import { expect, onTestFinished, test, vi } from 'vitest';
import { inBackground } from './background.ts';
import { oneAtATime } from './one-at-a-time.ts';

test('a flood of requests for work that fails runs it twice, and logs it twice', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  onTestFinished(() => logged.mockRestore());
  const work = vi.fn(() => Promise.reject(new Error('No answer')));
  const ask = oneAtATime(work);
  for (let request = 0; request < 1000; request++) inBackground('Reading', ask());
  await new Promise(setImmediate);
  expect([work.mock.calls.length, logged.mock.calls.length]).toEqual([2, 2]);
});
