import { expect, test } from 'vitest';
import { startPaired } from '../support/engine.ts';

test('an online board has its signal and recent heap, with nothing for the time before it started', async () => {
  const { app, boardId } = await startPaired();
  const vitals = async () => (await app.call('fleet.vitals', {}))[boardId];
  await expect.poll(vitals).toMatchObject({ rssi: -52 });
  const { freeKb, lowsKb } = await vitals();
  expect(freeKb).toBeCloseTo((await app.call('heap.read', { boardId })).internalFree / 1024, -2);
  expect(lowsKb[0]).toBeNull();
  expect(lowsKb.findLast((low) => low !== null)).toBeLessThanOrEqual(freeKb);
});
