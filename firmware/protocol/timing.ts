import { parseTimeOfDay, type Job } from './job.ts';

export const DAY = 86_400;
/** Stock looks at its jobs once a minute, so none runs more often. */
export const SHORTEST_INTERVAL = 60;

/** Seconds east of UTC in the board's zone, at an instant. All times here are in seconds. */
export type Zone = (epoch: number) => number;

/**
 * The instant at which the wall clock reads `wall` (local time, counted as if it were UTC). A reading that
 * summer time skips comes an hour later, and one that it repeats is the first.
 */
export function fromWallClock(wall: number, zone: Zone): number {
  const before = wall - zone(wall - DAY);
  const after = wall - zone(wall + DAY);
  return before + zone(before) !== wall && after + zone(after) === wall ? after : before;
}

/** The first time after `now` that the wall clock reads this many seconds past midnight. */
export function nextTimeOfDay(timeOfDay: number, now: number, zone: Zone): number {
  const wall = Math.floor((now + zone(now)) / DAY) * DAY + timeOfDay;
  const today = fromWallClock(wall, zone);
  return today > now ? today : fromWallClock(wall + DAY, zone);
}

/** When a job is next due, or null for never. `since` starts the count of a job that gives no time of its own. */
export function dueAt(job: Job, since: number, zone: Zone): number | null {
  if (job.enabled === false) return null;
  if (job.kind === 'at') return job.at_epoch ?? null;
  const timeOfDay = keptTimeOfDay(job);
  const { next_run: next = 0, last_run: last = 0 } = job;
  if (next === 0 && last === 0 && timeOfDay !== null) return nextTimeOfDay(timeOfDay, since, zone);
  const due = next || (last || since) + intervalOf(job);
  return timeOfDay === null ? due : fromWallClock(wallClockOf(job, due, zone), zone);
}

/** The first run after `now` of a recurring job that was due at `due`. Runs that were missed are not made up. */
export function runAfter(job: Job, due: number, now: number, zone: Zone): number {
  const interval = intervalOf(job);
  const missed = Math.floor((now - due) / interval);
  if (interval % DAY !== 0) return due + (missed + 1) * interval;
  // Whole days are counted on the wall clock, so that 8 o'clock stays 8 o'clock across summer time.
  for (let wall = wallClockOf(job, due, zone) + Math.max(missed, 1) * interval; ; wall += interval) {
    const next = fromWallClock(wall, zone);
    if (next > now) return next;
  }
}

export function intervalOf(job: Job): number {
  return Math.max(SHORTEST_INTERVAL, Math.round(job.interval_s ?? 0));
}

function keptTimeOfDay(job: Job): number | null {
  return job.local_time !== undefined && intervalOf(job) % DAY === 0 ? parseTimeOfDay(job.local_time) : null;
}

/** The wall clock at `due`, moved to the nearest `local_time`: the zone may have changed since it was saved. */
function wallClockOf(job: Job, due: number, zone: Zone): number {
  const wall = due + zone(due);
  const timeOfDay = keptTimeOfDay(job);
  return timeOfDay === null ? wall : Math.round((wall - timeOfDay) / DAY) * DAY + timeOfDay;
}
