import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { FleetError } from '../../api/errors.ts';
import type { Link } from '../drivers/link.ts';
import { DialQueue } from './dial-queue.ts';
import { LinkKeeper, UNREACHABLE } from './link-keeper.ts';

vi.mock('node:timers/promises', () => ({
  setTimeout: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
}));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A keeper on a virtual clock, whose board is at `world.at`. Calls to any other address hang, then fail. */
async function startKeeper(hangMs = 2800) {
  const world = { at: 'old' as string | null, calls: 0 };
  const connect = async (address: string) => {
    world.calls++;
    if (address !== world.at)
      return new Promise((resolve) => setTimeout(resolve, hangMs)).then(() => UNREACHABLE);
    const link = { address, heardAt: performance.now(), events: new EventEmitter(), closed: false };
    return Object.assign(link, { close: () => link.events.emit('close') }) as unknown as Link;
  };
  const nothing = () => undefined;
  const keeper = new LinkKeeper({
    address: 'old',
    queue: new DialQueue(),
    connect,
    onLink: nothing,
    onChange: nothing,
    onFault: nothing,
  });
  keeper.start();
  setInterval(() => keeper.tick(performance.now()), 500);
  await vi.advanceTimersByTimeAsync(1);
  world.at = null;
  return { keeper, world };
}

test('a silent board is online through two heartbeats, offline within 10 s, and keeps its link for 30 s', async () => {
  const { keeper } = await startKeeper();
  await vi.advanceTimersByTimeAsync(8500);
  expect(keeper.status).toBe('online');
  await vi.advanceTimersByTimeAsync(1400);
  expect(keeper.status).toBe('offline');
  await vi.advanceTimersByTimeAsync(20_000);
  expect(keeper.link).toBeDefined();
  await vi.advanceTimersByTimeAsync(1000);
  expect(keeper.link).toBeUndefined();
});

test.for([11_000, 29_000, 31_300, 62_700, 600_100])(
  'a board that returns after %i ms is online within 5 s',
  async (away) => {
    for (const address of ['old', 'new']) {
      const { keeper, world } = await startKeeper();
      await vi.advanceTimersByTimeAsync(away);
      world.at = address;
      if (address === 'new') keeper.hint(address);
      await vi.advanceTimersByTimeAsync(4500);
      expect([keeper.status, keeper.link?.address]).toEqual(['online', address]);
      keeper.stop();
    }
  },
);

test('a board that is slow to shake hands has one call at a time, whatever is announced meanwhile', async () => {
  const { keeper, world } = await startKeeper(8000);
  const before = world.calls;
  keeper.link.close();
  for (let second = 0; second < 8; second++) {
    await vi.advanceTimersByTimeAsync(1000);
    keeper.hint('old');
  }
  expect(world.calls - before).toBe(1);
  await vi.advanceTimersByTimeAsync(4000);
  expect(world.calls - before).toBe(2);
});

test('a repeated record causes no more calls than a single one', async () => {
  const { keeper, world } = await startKeeper();
  await vi.advanceTimersByTimeAsync(40_000);
  const before = world.calls;
  for (let count = 0; count < 100; count++) keeper.hint('new');
  await vi.advanceTimersByTimeAsync(1);
  expect(world.calls - before).toBe(1);
});

test('a board has not been tried while the first call to its new address is under way', async () => {
  const { keeper } = await startKeeper(8000);
  await vi.advanceTimersByTimeAsync(40_000);
  keeper.hint('new');
  await vi.advanceTimersByTimeAsync(7000);
  expect(keeper.tried).toBe(false);
  keeper.hint('new');
  await vi.advanceTimersByTimeAsync(1500);
  expect([keeper.tried, keeper.status]).toEqual([true, 'offline']);
});

test('a board that someone waits for is called ahead of a full queue', async () => {
  const queue = new DialQueue();
  for (let count = 0; count < 1000; count++) void queue.enter(false);
  const connect = vi.fn(() => Promise.resolve(UNREACHABLE));
  const keeper = new LinkKeeper({ address: 'a', queue, connect, onLink: vi.fn(), onChange: vi.fn() });
  keeper.start();
  await vi.advanceTimersByTimeAsync(1000);
  expect(connect).not.toHaveBeenCalled();
  keeper.hurry();
  await vi.advanceTimersByTimeAsync(1);
  expect(connect).toHaveBeenCalledOnce();
  keeper.stop();
});

test('a board that was called ahead of its turn gives back the place that it gets later', async () => {
  const [place, leave] = [Promise.withResolvers(), vi.fn()];
  const connect = () => Promise.resolve(UNREACHABLE);
  const keeper = new LinkKeeper({
    address: 'a',
    queue: { enter: () => place.promise },
    connect,
    onChange: vi.fn(),
  });
  keeper.start();
  keeper.hurry();
  await vi.advanceTimersByTimeAsync(1);
  place.resolve(leave);
  await vi.advanceTimersByTimeAsync(1);
  expect(leave).toHaveBeenCalledOnce();
  keeper.stop();
});

test('a board whose link is cut for a fault says why, and rests for longer each time', async () => {
  const { keeper, world } = await startKeeper();
  world.at = 'old';
  for (const restMs of [1000, 2000, 4000]) {
    Object.assign(keeper.link, { fault: new FleetError('faulty', 'It sent noise.') }).close();
    await vi.advanceTimersByTimeAsync(restMs - 100);
    expect([keeper.status, keeper.problem]).toEqual([
      'not-responding',
      { code: 'faulty', message: 'It sent noise.' },
    ]);
    await vi.advanceTimersByTimeAsync(200);
    expect(keeper.status).toBe('online');
  }
});
