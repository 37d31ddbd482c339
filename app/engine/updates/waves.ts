import { DEFAULT_WATCH_SECONDS, type Hours } from '../../api/rollouts.ts';
import type { Target } from './target.ts';

/** Waves of 1, 4, 16, 64, 256: each costs a reboot and a watch, and risks three boards for each that has done well. */
function waveSize(proven: number): number {
  return 3 * proven + 1;
}

export function watchMsOf(watchSeconds: number | null): number {
  return (watchSeconds ?? DEFAULT_WATCH_SECONDS) * 1000;
}

/** A board that had the image already, or was not watched, says nothing for it. */
export function countProven(targets: Target[], watchSeconds: number | null): number {
  return targets.filter(({ step, watchMs }) => step === 'updated' && watchMs === watchMsOf(watchSeconds))
    .length;
}

export interface Standing {
  proven: number;
  /** Waiting boards that could begin now, and all waiting boards. */
  ready: number;
  waiting: number;
  watchSeconds: number | null;
}

/** By default a wave is watched only for the sake of boards that follow. Offline ones still get a watched canary. */
export function nextWave({ proven, ready, waiting, watchSeconds }: Standing): {
  size: number;
  watchMs: number;
} {
  const size = Math.min(ready, waveSize(proven));
  const isFollowed = (proven === 0 ? waiting : ready) > size;
  return { size, watchMs: isFollowed || watchSeconds !== null ? watchMsOf(watchSeconds) : 0 };
}

/** How long the ready boards will take, if a wave takes `waveMs` before its watch. */
export function estimateMs(standing: Standing, waveMs: number): number {
  const { size, watchMs } = nextWave(standing);
  if (size === 0) return 0;
  const { proven, ready, waiting } = standing;
  const rest = { ...standing, proven: proven + size, ready: ready - size, waiting: waiting - size };
  return waveMs + watchMs + estimateMs(rest, waveMs);
}

export function isWithin(hours: Hours | null, now: Date): boolean {
  if (!hours) return true;
  const minute = now.getHours() * 60 + now.getMinutes();
  const { from, to } = hours;
  return from < to ? minute >= from && minute < to : minute >= from || minute < to;
}
