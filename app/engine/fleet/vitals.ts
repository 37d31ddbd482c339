import type { Vitals } from '../../api/vitals.ts';
import type { Feature, Services } from '../feature.ts';

const STEP_MS = 25_000;
const STEPS = 24;

interface Recent extends Omit<Vitals, 'lowsKb'> {
  /** By the number of the step since the epoch. */
  lows: Map<number, number>;
}

const stepAt = (at: number): number => Math.floor(at / STEP_MS);

/** Kept in RAM as samples pass, so that a thousand sparklines cost no query. */
export function startVitals({ fleet }: Services): Feature<'fleet.vitals'> {
  const recents = new WeakMap<object, Recent>();

  fleet.on('link', (member, link) => {
    link.events.on('telemetry', ({ uptimeMs, samples, rssi = null }) => {
      const last = samples.at(-1);
      if (!last) return;
      const now = Date.now();
      const lows = recents.get(member)?.lows ?? new Map<number, number>();
      for (const sample of samples) {
        const step = stepAt(now - Math.max(0, uptimeMs - sample.uptimeMs));
        lows.set(step, Math.min(lows.get(step) ?? Infinity, Math.round(sample.internalFree / 1024)));
      }
      if (lows.size > STEPS)
        for (const step of lows.keys()) if (step <= stepAt(now) - STEPS) lows.delete(step);
      recents.set(member, { lows, freeKb: Math.round(last.internalFree / 1024), rssi });
    });
  });

  return {
    handlers: {
      'fleet.vitals': () => {
        const first = stepAt(Date.now()) - STEPS + 1;
        const vitals: Record<string, Vitals> = {};
        for (const member of fleet.all()) {
          const recent = member.liveLink && recents.get(member);
          if (!recent) continue;
          const { lows, ...figures } = recent;
          const lowsKb = Array.from({ length: STEPS }, (_, index) => lows.get(first + index) ?? null);
          vitals[member.id] = { ...figures, lowsKb };
        }
        return vitals;
      },
    },
  };
}
