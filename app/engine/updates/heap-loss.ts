import type { FreeHeap } from './target.ts';

/** Spread evenly over a watch. */
export const HEAP_READINGS = 12;
const PER_QUARTER = HEAP_READINGS / 4;

const MOST_LOST_TO_OLD_IMAGE = 0.25;
const MOST_LEAKED = 0.05;
const POOLS = { internalFree: 'internal RAM', psramFree: 'PSRAM' } as const;

/**
 * Says how a watched image loses heap, or gives null. Each quarter of the watch counts by its best reading, as a
 * turn borrows memory for a while. The first quarter is left out, as a board is then still opening connections.
 */
export function heapLoss(oldImage: FreeHeap | undefined, readings: FreeHeap[]): string | null {
  for (const [pool, name] of Object.entries(POOLS) as [keyof FreeHeap, string][]) {
    const best = (quarter: number): number =>
      Math.max(
        ...readings.slice(quarter * PER_QUARTER, (quarter + 1) * PER_QUARTER).map((free) => free[pool]),
      );
    const [early, middle, late] = [best(1), best(2), best(3)];
    if (early > middle && middle > late && late < early * (1 - MOST_LEAKED)) {
      return `Free ${name} kept falling on the new image, from ${kilobytes(early)} to ${kilobytes(late)}.`;
    }
    const settled = Math.max(middle, late);
    if (oldImage && settled < oldImage[pool] * (1 - MOST_LOST_TO_OLD_IMAGE)) {
      return `The new image leaves ${kilobytes(settled)} of ${name} free, where the old left ${kilobytes(oldImage[pool])}.`;
    }
  }
  return null;
}

const kilobytes = (bytes: number): string => `${Math.round(bytes / 1024)} KB`;
