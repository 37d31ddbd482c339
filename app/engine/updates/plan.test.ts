import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planWrites } from './plan.ts';

test('the writes turn any spare slot into the image, and only a whole chunk redoes a block', async () => {
  const blocks = fc.array(fc.constantFrom('a', 'a', 'b', 'c'), { minLength: 50, maxLength: 50 });
  await fc.assert(
    fc.property(blocks, blocks, blocks, (wanted, spare, running) => {
      const slot = [...spare];
      for (const { offset, length, from } of planWrites(wanted, spare, running)) {
        expect((offset % 65_536) + length).toBeLessThanOrEqual(65_536);
        for (let block = offset / 4096; block < (offset + length) / 4096; block++) {
          if (length < 65_536) {
            expect(slot[block]).not.toBe(wanted[block]);
            expect(from === 'running').toBe(running[block] === wanted[block]);
          }
          slot[block] = (from === 'running' ? running : wanted)[block];
        }
      }
      expect(slot).toEqual(wanted);
    }),
    { seed: 3, numRuns: 100 },
  );
});

test('a chunk that mostly has to be sent goes whole, to be erased in one go', () => {
  const old = Array(16).fill('old');
  const changing = (count) => old.map((hash, block) => (block < count ? 'new' : hash));
  expect(planWrites(changing(9), old, old)).toEqual([{ offset: 0, length: 65_536, from: 'attachment' }]);
  expect(planWrites(changing(8), old, old)).toEqual([{ offset: 0, length: 32_768, from: 'attachment' }]);
});
