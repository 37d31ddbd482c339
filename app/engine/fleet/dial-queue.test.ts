import { setImmediate as nextTurn } from 'node:timers/promises';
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

test('calls that are under way make room for more only once the engine has time to spare', async () => {
  vi.useRealTimers();
  const queue = new DialQueue();
  let made = 0;
  queue.openAfter(0);
  for (let count = 0; count < 100; count++) void queue.enter(false).then(() => made++);
  while (made <= 16) await nextTurn();
  // Blocks without using the processor, as work would with it.
  for (let turn = 0; turn < 3; turn++) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 320);
    await nextTurn();
  }
  expect(made).toBe(64);
  await expect.poll(() => made).toBe(100);
});
