import type { Command } from 'commander';
import type { FleetClient } from '../api/client.ts';
import { followRollout } from '../api/follow-rollout.ts';
import type { RolloutBoard, RolloutDetail } from '../api/rollouts.ts';
import { EXIT_FAILED } from './exit-status.ts';
import { note } from './output.ts';
import { answer } from './session.ts';
import { counted, formatSize, oneLine, table } from './text.ts';

export const REBOOT_WARNING =
  'A board reboots, and keeps its output levels. They drop if the new image crashes.';

const MAX_UNTOUCHED_SHOWN = 5;

/** Shows a rollout's progress until each reachable board is final, then its results. */
export async function followToEnd(command: Command, client: FleetClient, id: number): Promise<void> {
  const rollout = await followRollout(client, id, progressPrinter(note));
  answer(
    command,
    rollout.boards.map((board) => ({
      id: board.id,
      result: board.result,
      ...(!succeeded(board) && { reason: board.reason }),
    })),
    describeResults(rollout),
  );
  if (rollout.state === 'running') {
    note(
      `Rollout ${id} goes on whenever the app or \`mimifleet serve\` runs. To end it: mimifleet rollout cancel ${id}`,
    );
  } else if (rollout.state === 'halted') {
    note(
      `Rollout ${id} has halted. ${rollout.reason ?? ''}\nNext: mimifleet rollout retry|resume|back|cancel ${id}`,
    );
  }
  if (!rollout.boards.every(succeeded)) process.exitCode = EXIT_FAILED;
}

/** A line for each wave, each phase of a board and each quarter of its bytes, so that it reads well in a log too. */
export function progressPrinter(show: (line: string) => void): (rollout: RolloutDetail) => void {
  const stages = new Map<string, string>();
  let shownWave = 0;
  return ({ boards, wave, total, secondsLeft }) => {
    if (wave > shownWave && total > 1) {
      const size = counted(boards.filter((board) => board.wave === wave).length, 'board');
      show(`${wave === 1 ? 'Canary' : `Wave ${wave}, ${size}`}${timeLeft(secondsLeft)}`);
    }
    shownWave = wave;
    for (const board of boards) {
      if (board.phase === null || board.phase === 'waiting') continue;
      const stage = `${board.phase} ${Math.floor((4 * board.doneBytes) / (board.totalBytes || 1))}`;
      if (stages.get(board.id) !== stage) show(oneLine(`${board.name}: ${board.phase}${progressOf(board)}`));
      stages.set(board.id, stage);
    }
  };
}

/** Hundreds of untouched boards would push the one that failed off the screen. */
function describeResults(rollout: RolloutDetail): string[] {
  const untouched = rollout.boards.filter(({ result }) => result === 'halted').length;
  if (untouched <= MAX_UNTOUCHED_SHOWN) return describeRolloutBoards(rollout);
  return [
    ...describeRolloutBoards({
      ...rollout,
      boards: rollout.boards.filter(({ result }) => result !== 'halted'),
    }),
    `${untouched} boards were left untouched. \`mimifleet rollout show ${rollout.id}\` lists them.`,
  ];
}

export function describeRolloutBoards({ boards }: RolloutDetail): string[] {
  return table(boards.map((board) => [board.name, board.result ?? board.phase ?? '', detailOf(board)]));
}

function detailOf(board: RolloutBoard): string {
  const { result, reason, fromVersion, toVersion, sentBytes } = board;
  if (result === 'skipped') return `already runs ${toVersion}`;
  if (result === 'updated') return `${fromVersion ?? '?'} -> ${toVersion}, ${formatSize(sentBytes)} sent`;
  return reason ?? `to ${toVersion}${progressOf(board)}`;
}

function progressOf({ phase, doneBytes, totalBytes, secondsLeft }: RolloutBoard): string {
  const bytes = phase === 'sending' ? `, ${formatSize(doneBytes)} of ${formatSize(totalBytes)}` : '';
  return bytes + timeLeft(secondsLeft);
}

function timeLeft(seconds: number | null): string {
  if (!seconds) return '';
  return `, about ${seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}

function succeeded({ result }: RolloutBoard): boolean {
  return result === 'updated' || result === 'skipped';
}
