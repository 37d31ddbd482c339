import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoardHealth } from './board-health.ts';

const KB = 1024;
/** A turn borrows 30 KB for half a minute in every three, and the rest wobbles. */
const busy = (minute) => (minute % 3 < 0.5 ? 30 * KB : 0) + 300 * Math.sin(minute * 7.3);

function watch(hours: number, free: (minute: number) => number, from = 0) {
  const health = new BoardHealth('boot');
  for (let minute = from; minute < from + hours * 60; minute += 0.2) {
    health.add({ uptimeMs: minute * 60_000, internalFree: free(minute) - busy(minute), psramFree: 4e6 });
    const leak = health.leak(minute * 60_000);
    if (leak) return { minute, ...leak };
  }
  return null;
}

test('a leak of 1 KB a minute is found in about an hour, with its rate and the time left', () => {
  const leak = watch(2, (minute) => (200 - minute) * KB);
  expect(leak.minute).toBeLessThan(66);
  expect(leak.region).toBe('internal');
  expect(leak.bytesPerMinute / KB).toBeCloseTo(1, 1);
  expect(Math.abs(leak.emptyAt / 60_000 - 200)).toBeLessThan(6);
});

test('a leak is found under a sawtooth, and on a board that had been up for days', () => {
  expect(watch(2, (minute) => (300 - minute - (minute % 5) * 6) * KB)).not.toBeNull();
  expect(watch(2, (minute) => (5200 - minute) * KB, 5003)).not.toBeNull();
});

test('a leak of 2 KB an hour is found in half a day', () => {
  expect(watch(13, (minute) => (200 - minute / 30) * KB).bytesPerMinute).toBeCloseTo(KB / 30, -1);
});

test('no sawtooth of up to 45 minutes is taken for a leak', async () => {
  const teeth = fc.record({
    period: fc.integer({ min: 1, max: 45 }),
    depth: fc.integer({ min: 1, max: 100 }),
    phase: fc.nat(45),
  });
  await fc.assert(
    fc.property(teeth, ({ period, depth, phase }) => {
      expect(watch(14, (minute) => (200 - (depth * ((minute + phase) % period)) / period) * KB)).toBeNull();
    }),
    { seed: 9, numRuns: 60 },
  );
});

test('nor is a longer one, once it has recovered', async () => {
  const teeth = fc.record({
    period: fc.integer({ min: 46, max: 600 }),
    depth: fc.integer({ min: 1, max: 150 }),
    phase: fc.nat(600),
  });
  await fc.assert(
    fc.property(teeth, ({ period, depth, phase }) => {
      const health = new BoardHealth('boot');
      const firstRecovery = period - (phase % period);
      // A recovery while the board is still settling is not seen.
      const judgedFrom = firstRecovery + (firstRecovery < 25 ? period : 0) + 30;
      for (let minute = 0; minute < 30 * 60; minute++) {
        const internalFree = (200 - (depth * ((minute + phase) % period)) / period) * KB - busy(minute);
        health.add({ uptimeMs: minute * 60_000, internalFree, psramFree: 4e6 });
        if (minute > judgedFrom && health.leak(0)) throw new Error(`A leak at minute ${minute}`);
      }
    }),
    { seed: 9, numRuns: 300 },
  );
});

test('neither is warming up, nor one large allocation', () => {
  expect(watch(3, (minute) => (100 + 60 * Math.exp(-minute / 8)) * KB)).toBeNull();
  expect(watch(3, (minute) => (minute < 40 ? 200 : 120) * KB)).toBeNull();
});

test('heap is low only if it stays so for a minute, and must rise well clear again', () => {
  const after = (...free: number[]) => {
    const health = new BoardHealth('boot');
    free.forEach((kb, n) => health.add({ uptimeMs: n * 30_000, internalFree: kb * KB, psramFree: 0 }));
    return [health.lowHeap(false), health.lowHeap(true)].map(Boolean);
  };
  expect([after(10, 90, 10), after(10, 20, 90), after(26, 26, 26)]).toEqual([
    [false, false],
    [true, true],
    [false, true],
  ]);
});
