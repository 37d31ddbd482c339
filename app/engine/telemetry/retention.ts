import type { Retention } from '../../api/telemetry-records.ts';
import { inBackground } from '../background.ts';
import type { Feature, Services } from '../feature.ts';
import { oneAtATime } from '../one-at-a-time.ts';
import { startCautiousClock } from './cautious-clock.ts';
import { shareOutLogs } from './log-shares.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const FULL_DETAIL_MS = 6 * HOUR_MS;
const HEAP_KEPT_MS = 30 * DAY_MS;
const EVENTS_KEPT_MS = 90 * DAY_MS;
const USUAL: Retention = { days: 30, megabytes: 500 };
const PREFERENCE = 'logs.retention';
/** Late enough to leave start-up, and a short command, alone. */
const TRIM_EVERY_MS = 5 * 60_000;

/** Keeps logs, samples, crashes and alerts from filling the disk. */
export async function startRetention({ store, fleet }: Services): Promise<Feature<'logs.retention'>> {
  let retention = { ...USUAL, ...(JSON.parse((await store.preferences.get(PREFERENCE)) ?? '{}') as object) };
  let thinnedAt = 0;
  const cautiousNow = await startCautiousClock(store);

  const trimLogs = oneAtATime(async () => {
    const now = await cautiousNow();
    const { days, megabytes } = retention;
    const block = await store.logs.firstKeptBlock(now - days * DAY_MS);
    while (await store.logs.trim(block));
    const limit = megabytes * 1024 ** 2;
    if ((await store.logs.usedBytes()) > limit) await shareOutLogs(store.logs, limit);
  });

  async function tidy(): Promise<void> {
    await trimLogs();
    const now = await cautiousNow();
    if (Math.abs(now - thinnedAt) < HOUR_MS) return;
    thinnedAt = now;
    for (const { id } of fleet.all()) await store.heap.thin(id, now - FULL_DETAIL_MS, now - HEAP_KEPT_MS);
    await store.crashes.removeBefore(now - EVENTS_KEPT_MS);
    await store.alerts.removeBefore(now - EVENTS_KEPT_MS);
  }

  const timer = setInterval(() => inBackground('Removing old logs and samples', tidy()), TRIM_EVERY_MS);
  return {
    handlers: {
      'logs.retention': async ({ days = retention.days, megabytes = retention.megabytes }) => {
        if (days !== retention.days || megabytes !== retention.megabytes) {
          retention = { days, megabytes };
          await store.preferences.set(PREFERENCE, JSON.stringify(retention));
          await trimLogs();
        }
        return { ...retention, usedBytes: await store.logs.usedBytes() };
      },
    },
    stop: () => clearInterval(timer),
  };
}
