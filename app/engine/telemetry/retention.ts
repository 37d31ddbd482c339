import { inBackground } from '../background.ts';
import type { Services } from '../feature.ts';

const HOUR_MS = 3_600_000;
const FULL_DETAIL_MS = 6 * HOUR_MS;
const HEAP_KEPT_MS = 30 * 24 * HOUR_MS;
const LOG_LINES_KEPT = 5_000_000;
/** Small steps, so that other queries get their turn. */
const LINES_PER_STEP = 20_000;
/** Late enough to leave start-up, and a short command, alone. */
const FIRST_RUN_MS = 5 * 60_000;

/** Keeps logs and samples from filling the disk. Gives the function that stops it. */
export function startRetention({ store, fleet }: Services): () => void {
  const tidy = async (): Promise<void> => {
    const now = Date.now();
    for (const { id } of fleet.all()) await store.heap.thin(id, now - FULL_DETAIL_MS, now - HEAP_KEPT_MS);
    while (await store.logs.trim(LOG_LINES_KEPT, LINES_PER_STEP));
  };
  const run = (): void => {
    timer = setTimeout(run, HOUR_MS);
    inBackground('Removing old logs and samples', tidy());
  };
  let timer = setTimeout(run, FIRST_RUN_MS);
  return () => clearTimeout(timer);
}
