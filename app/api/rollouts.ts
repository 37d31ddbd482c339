import type { UpdatePhase, UpdateResult } from './records.ts';

export const DEFAULT_WATCH_SECONDS = 60;
export const MAX_WATCH_SECONDS = 3600;

/** Minutes after local midnight. The span may cross midnight. */
export interface Hours {
  from: number;
  to: number;
}

/** `halted` is a pause that a failure brought about. */
export type RolloutState = 'running' | 'paused' | 'halted' | 'cancelled' | 'finished';

export interface Rollout {
  id: number;
  /** The image's version. Null where each board goes back to the version that it had. */
  version: string | null;
  state: RolloutState;
  /** A board is being worked on, or is about to be. It is not so while only offline boards or the hours are awaited. */
  working: boolean;
  /** Why it has halted, or what it waits for. */
  reason: string | null;
  startedAt: number;
  /** The account on this computer. */
  startedBy: string | null;
  watchSeconds: number;
  hours: Hours | null;
  /** The latest wave to have begun. The canary is wave 1. */
  wave: number;
  total: number;
  counts: Partial<Record<UpdateResult, number>>;
  secondsLeft: number | null;
}

/** It has either a phase or a result. The results `queued` and `halted` may yet change. */
export interface RolloutBoard {
  id: string;
  name: string;
  wave: number | null;
  fromVersion: string | null;
  toVersion: string;
  phase: UpdatePhase | null;
  result: UpdateResult | null;
  reason: string | null;
  /** Of the bytes that have to be written. */
  doneBytes: number;
  totalBytes: number;
  /** What crossed the network. */
  sentBytes: number;
  /** Of its present phase. */
  secondsLeft: number | null;
}

export interface RolloutDetail extends Rollout {
  boards: RolloutBoard[];
}

export type RolloutAction = 'pause' | 'resume' | 'cancel' | 'retry' | 'back';

/** What can be done with a rollout as it stands. */
export function actionsFor({ state, counts, working }: Rollout): RolloutAction[] {
  const failures = (counts.failed ?? 0) + (counts['rolled-back'] ?? 0);
  const offered: Record<RolloutAction, boolean> = {
    pause: state === 'running',
    resume: state === 'paused' || state === 'halted',
    retry: failures > 0,
    back: working || (counts.updated ?? 0) + (counts.failed ?? 0) > 0,
    cancel: state !== 'finished' && state !== 'cancelled',
  };
  return (Object.keys(offered) as RolloutAction[]).filter((action) => offered[action]);
}

/** Reads a span such as `22:00-06:00` or `22-6`. Null if it is none. */
export function parseHours(text: string): Hours | null {
  const [from, to, ...rest] = text.split(/[-–]/).map((time) => {
    const [, hour, minute = '0'] = /^(\d\d?)(?:[:.]([0-5]\d))?$/.exec(time.trim()) ?? [];
    const minutes = Number(hour) * 60 + Number(minute);
    return minutes <= 1440 ? minutes % 1440 : undefined;
  });
  return from === undefined || to === undefined || from === to || rest.length > 0 ? null : { from, to };
}

export function formatHours({ from, to }: Hours): string {
  return [from, to].map((minutes) => new Date(minutes * 60_000).toISOString().slice(11, 16)).join('-');
}

export function describeCounts({ counts, total }: Rollout): string {
  const settled = Object.entries(counts);
  const pending = settled.reduce((left, [, count]) => left - count, total);
  return [
    ...settled.map(([result, count]) => `${count} ${result}`),
    ...(pending > 0 ? [`${pending} to go`] : []),
  ].join(', ');
}
