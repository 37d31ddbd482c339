import type { UpdatePhase, UpdateRecord, UpdateResult } from '../../api/records.ts';
import { formatHours, type Rollout, type RolloutBoard, type RolloutDetail } from '../../api/rollouts.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Member } from '../fleet/member.ts';
import type { BoardUpdate } from './board-update.ts';
import type { RolloutTally } from './queries.ts';
import type { RolloutRun } from './rollout-run.ts';
import { isUnderWay, type Step, type Target } from './target.ts';
import { NOT_MANAGED } from './wishes.ts';
import { estimateMs, watchMsOf } from './waves.ts';

/** From the last write until the board is linked again. */
const REBOOT_MS = 10_000;
const USUAL_TRANSFER_MS = 5000;

const RESULTS: Partial<Record<Step, UpdateResult>> = {
  updated: 'updated',
  skipped: 'skipped',
  'rolled-back': 'rolled-back',
  failed: 'failed',
  missing: 'failed',
  dropped: 'halted',
};

export function describeRollout(run: RolloutRun, fleet: Fleet): RolloutDetail {
  const { watchSeconds, ...record } = run.record;
  const boards = run.boards.map((board) => describeBoard(run, board, fleet.find(board.target.boardId)));
  const counts: Rollout['counts'] = {};
  for (const { result } of boards) if (result) counts[result] = (counts[result] ?? 0) + 1;
  const working = boards.some(({ phase }) => phase !== null);
  const isAwaiting = !working && record.state === 'running';
  return {
    ...record,
    working,
    reason: isAwaiting ? (heldReason(run) ?? 'Queued boards are updated when they return.') : record.reason,
    watchSeconds: watchMsOf(watchSeconds) / 1000,
    wave: boards.reduce((most, { wave }) => Math.max(most, wave ?? 0), 0),
    total: boards.length,
    counts,
    secondsLeft: working ? toSeconds(rolloutMsLeft(run)) : null,
    boards,
  };
}

/** One that has no board left to settle. */
export function describeOver({ record, steps }: RolloutTally): Rollout {
  const counts: Rollout['counts'] = {};
  for (const { step, count } of steps) {
    const result = RESULTS[step];
    if (result) counts[result] = (counts[result] ?? 0) + count;
  }
  return {
    ...record,
    working: false,
    watchSeconds: watchMsOf(record.watchSeconds) / 1000,
    wave: Math.max(0, ...steps.map(({ wave }) => wave ?? 0)),
    total: steps.reduce((sum, { count }) => sum + count, 0),
    counts,
    secondsLeft: null,
  };
}

export function summaryOf({ boards, ...summary }: RolloutDetail): Rollout {
  return summary;
}

/** A board's history holds what was tried on it. */
export function toHistory(targets: Target[]): UpdateRecord[] {
  return targets.flatMap(({ step, at, from, to, reason, sentBytes }) => {
    const result = RESULTS[step];
    if (!result || result === 'halted') return [];
    const fromVersion = result === 'skipped' ? to.version : (from?.version ?? null);
    return { at, fromVersion, toVersion: to.version, result, reason, sentBytes };
  });
}

function describeBoard(run: RolloutRun, board: BoardUpdate, member: Member | undefined): RolloutBoard {
  const { target, progress } = board;
  const phaseMs = phaseMsLeft(board);
  const isWaiting = target.step === 'waiting';
  return {
    id: target.boardId,
    name: member?.record.name ?? target.boardId,
    wave: isWaiting ? null : target.wave,
    fromVersion: target.from?.version ?? (isWaiting ? (member?.record.version ?? null) : null),
    toVersion: target.to.version,
    phase: phaseOf(board),
    result: RESULTS[target.step] ?? null,
    reason: target.reason,
    doneBytes: progress?.doneBytes ?? 0,
    totalBytes: progress?.totalBytes ?? 0,
    sentBytes: target.sentBytes,
    secondsLeft: phaseMs === null ? null : toSeconds(phaseMs),
    ...(isWaiting && (run.isDue(board) ? { phase: 'waiting' } : whyNotDue(run, member))),
  };
}

function whyNotDue(run: RolloutRun, member: Member | undefined): Pick<RolloutBoard, 'result' | 'reason'> {
  const { state } = run.record;
  if (state !== 'running') return { result: 'halted', reason: `Left untouched, as the rollout is ${state}.` };
  // It may have been flashed with other firmware since it was queued.
  const problem =
    member?.record.kind === 'managed' ? member.describe().problem?.message : member && NOT_MANAGED;
  return {
    result: 'queued',
    reason: heldReason(run) ?? problem ?? 'Offline. It is updated when it returns.',
  };
}

function heldReason({ record: { hours }, mayStartBoards }: RolloutRun): string | null {
  return hours && !mayStartBoards ? `Held for the hours ${formatHours(hours)}.` : null;
}

function phaseOf({ target, progress, isBusy }: BoardUpdate): UpdatePhase | null {
  switch (target.step) {
    case 'sending':
      return progress ? 'sending' : 'comparing';
    case 'rebooting':
      return isBusy ? 'verifying' : 'rebooting';
    case 'watching':
      return target.watchedMs < target.watchMs ? 'watching' : 'confirming';
    case 'rejecting':
      return 'reverting';
    default:
      return null;
  }
}

function phaseMsLeft({ target, progress }: BoardUpdate): number | null {
  if (target.step === 'watching') return Math.max(0, target.watchMs - target.watchedMs);
  if (target.step !== 'sending' || !progress?.doneBytes) return null;
  return (Date.now() - progress.startedAt) * (progress.totalBytes / progress.doneBytes - 1);
}

function rolloutMsLeft(run: RolloutRun): number {
  const underWay = run.boards.filter(({ target }) => isUnderWay(target));
  const waveMs = underWay.reduce((most, board) => Math.max(most, boardMsLeft(board)), 0);
  if (!run.mayStartBoards) return waveMs;
  const { standing } = run;
  return (
    waveMs +
    estimateMs({ ...standing, proven: standing.proven + underWay.length }, USUAL_TRANSFER_MS + REBOOT_MS)
  );
}

function boardMsLeft(board: BoardUpdate): number {
  const { step, watchMs, unseenMs } = board.target;
  if (step === 'sending') return (phaseMsLeft(board) ?? USUAL_TRANSFER_MS) + REBOOT_MS + watchMs;
  if (step === 'rebooting') return Math.max(0, REBOOT_MS - unseenMs) + watchMs;
  return phaseMsLeft(board) ?? REBOOT_MS;
}

const toSeconds = (ms: number): number => Math.ceil(ms / 1000);
