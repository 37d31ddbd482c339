import type { Store } from '../store/store.ts';

const DAY_MS = 86_400_000;
/** A night with the computer off is no leap. */
const LEAP_MS = DAY_MS;
/** Time for someone to notice a wrong date. */
const DOUBT_MS = 7 * DAY_MS;
const PREFERENCE = 'retention.clock';

export interface Reading {
  at: number;
  /** Those that are still in doubt, each with the time that it led to. */
  leaps: { to: number; ms: number }[];
}

/** `runningMs` is how long the engine has run since the last reading. */
export function nextReading(last: Reading, at: number, runningMs: number): Reading {
  const ms = at - last.at - runningMs;
  const leaps = last.leaps.filter(({ to }) => at > to - LEAP_MS && at < to + DOUBT_MS);
  return { at, leaps: ms > LEAP_MS ? [...leaps, { to: at, ms }] : leaps };
}

export function believedTime({ at, leaps }: Reading): number {
  return leaps.reduce((time, { ms }) => time - ms, at);
}

/**
 * Gives the time to judge age by. A wrong clock cannot be told from a long absence, and would make everything
 * old at once, so a leap ahead counts only when the clock has kept to it for a week.
 */
export async function startCautiousClock({ preferences }: Store): Promise<() => Promise<number>> {
  const stored = await preferences.get(PREFERENCE);
  let reading = stored ? (JSON.parse(stored) as Reading) : { at: Date.now(), leaps: [] };
  let readAt = performance.now();
  const save = (): Promise<void> => preferences.set(PREFERENCE, JSON.stringify(reading));
  if (!stored) await save();
  return async () => {
    reading = nextReading(reading, Date.now(), performance.now() - readAt);
    readAt = performance.now();
    await save();
    return believedTime(reading);
  };
}
