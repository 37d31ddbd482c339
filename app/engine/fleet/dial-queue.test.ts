import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DialQueue } from './dial-queue.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function callHundred() {
  const queue = new DialQueue();
  const calls = { made: 0 };
  for (let count = 0; count < 100; count++) void queue.enter(false).then((leave) => leave(calls.made++));
  return { queue, calls };
}

test('a new engine calls a few boards at once, and the rest when the fleet is asked for', async () => {
  const { queue, calls } = callHundred();
  await vi.advanceTimersByTimeAsync(500);
  expect(calls.made).toBe(16);
  queue.openAfter(0);
  await vi.advanceTimersByTimeAsync(1);
  expect(calls.made).toBe(100);
});

test('the rest are called after a second even if nobody asks', async () => {
  const { calls } = callHundred();
  await vi.advanceTimersByTimeAsync(1000);
  expect(calls.made).toBe(100);
});
