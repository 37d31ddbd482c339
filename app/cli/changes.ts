import type { Command } from 'commander';
import type { FleetClient } from '../api/client.ts';
import type { EditOutcome, Plan } from '../api/memory-records.ts';
import type { Board } from '../api/records.ts';
import { namesOf, selectBoard } from './boards.ts';
import { EXIT_FAILED } from './exit-status.ts';
import { note } from './output.ts';
import { agrees } from './prompts.ts';
import { answer, connect } from './session.ts';
import { counted, indent, oneLine } from './text.ts';

export const PATH_HELP = 'a path on the board, such as memory/MEMORY.md';
export const DRY_RUN_HELP = 'show what would change, and change nothing';

/** The engine, and a board to change. One that is off takes the change when it is back. */
export async function openBoard(command: Command, selector: string): Promise<[FleetClient, Board]> {
  const client = await connect(command);
  return [client, await selectBoard(client, selector, 'tried')];
}

/** Says why each change that is not on the board is not, and fails the command if there is one. */
export function noteUnarrived({ name }: Board, outcomes: EditOutcome[]): boolean {
  const queued = outcomes.filter(({ state }) => state === 'queued');
  const stuck = outcomes.filter(({ state }) => state === 'conflict' || state === 'refused');
  if (queued.length > 0) {
    const what =
      queued.length === 1 ? `The change to ${queued[0]?.path ?? ''} is` : `${queued.length} changes are`;
    note(
      oneLine(`${name} cannot be reached. ${what} queued, and will be sent when the app next reaches it.`),
    );
  }
  for (const { path, problem } of stuck) {
    note(oneLine(`${path} was not changed on ${name}. ${problem ?? ''} See \`mimifleet files edits\`.`));
  }
  if (queued.length + stuck.length > 0) process.exitCode = EXIT_FAILED;
  return queued.length + stuck.length > 0;
}

export function answerOutcome(command: Command, board: Board, outcome: EditOutcome, done: string): void {
  answer(command, outcome, noteUnarrived(board, [outcome]) ? [] : [done]);
}

export function formatTurns(turnsPerDay: number): string {
  return `${counted(Number(turnsPerDay.toFixed(1)), 'turn')} a day`;
}

export function describePlans(boards: Board[], plans: Plan[]): string[] {
  const nameOf = namesOf(boards);
  const lines = plans.flatMap(({ boardId, problem, changes, skipped, pausedJobs, turnsPerDay }) => [
    nameOf(boardId),
    ...[
      ...changes.map(({ action, path }) => `${action.padEnd(8)}${oneLine(path)}`),
      ...skipped.map(({ path, reason }) => `skip    ${oneLine(path)}: ${reason}`),
      ...(changes.length === 0 ? [oneLine(problem ?? 'No file changes.')] : []),
      ...(pausedJobs > 0 ? [`Arriving paused: ${counted(pausedJobs, 'job')}.`] : []),
      ...(turnsPerDay ? [`Its schedule then costs ${formatTurns(turnsPerDay)}.`] : []),
    ].map(indent),
  ]);
  const total = plans.reduce((sum, plan) => sum + (plan.turnsPerDay ?? 0), 0);
  return plans.length > 1 && total > 0 ? [...lines, `In all, ${formatTurns(total)}.`] : lines;
}

export function answerPlans(command: Command, boards: Board[], result: Plan | Plan[]): void {
  const plans = [result].flat();
  answer(command, result, describePlans(boards, plans));
  for (const board of boards) {
    noteUnarrived(board, plans.find(({ boardId }) => boardId === board.id)?.outcomes ?? []);
  }
  if (plans.some(({ problem, skipped }) => problem !== null || skipped.length > 0))
    process.exitCode = EXIT_FAILED;
}

/** Plans, and unless `--dry-run` is given carries it out. It asks first if the plan removes files or costs turns. */
export async function runPlan(
  command: Command,
  boards: Board[],
  run: (dryRun: boolean) => Promise<Plan | Plan[]>,
): Promise<void> {
  const preview = await run(true);
  if (command.opts<{ dryRun?: true }>().dryRun) return answerPlans(command, boards, preview);
  const plans = [preview].flat();
  const needsConsent = plans.some(
    ({ turnsPerDay, changes }) => (turnsPerDay ?? 0) > 0 || changes.some(({ action }) => action === 'remove'),
  );
  if (needsConsent && !(await agrees(command, `${describePlans(boards, plans).join('\n')}\n`))) return;
  answerPlans(command, boards, await run(false));
}
