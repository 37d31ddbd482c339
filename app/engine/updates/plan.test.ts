import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { planWrites } from './plan.ts';

test('the writes turn any spare slot into the image, and touch no block that was already right', async () => {
  const blocks = fc.array(fc.constantFrom('a', 'a', 'a', 'b'), { minLength: 50, maxLength: 50 });
  await fc.assert(
    fc.property(blocks, blocks, blocks, (wanted, spare, running) => {
      const slot = [...spare];
      for (const { offset, length, from } of planWrites(wanted, spare, running)) {
        expect((offset % 65_536) + length).toBeLessThanOrEqual(65_536);
        for (let block = offset / 4096; block < (offset + length) / 4096; block++) {
          expect(slot[block]).not.toBe(wanted[block]);
          expect(from === 'running').toBe(running[block] === wanted[block]);
          slot[block] = (from === 'running' ? running : wanted)[block];
        }
      }
      expect(slot).toEqual(wanted);
    }),
    { seed: 3, numRuns: 50 },
  );
});
