import type { Command } from 'commander';
import type { FleetClient } from '../api/client.ts';
import { type ErrorData, FleetError, toErrorData } from '../api/errors.ts';
import type { Params } from '../api/methods.ts';
import type { Board } from '../api/records.ts';
import { EXIT_FAILED } from './exit-status.ts';
import { note } from './output.ts';
import { answer } from './session.ts';

/** How long a command waits for discovery and links. */
export const WAIT_MS = 10_000;

export const BOARD_HELP = 'a name or an id';
export const BOARDS_HELP = 'a name, an id, "tag:NAME" or "all", or several joined by commas';

type Selection = Params<'fleet.select'>;

export async function selectBoards(
  client: FleetClient,
  selector: string,
  until: Selection['until'],
  scope: Selection['scope'] = 'adopted',
): Promise<Board[]> {
  const boards = await client.call('fleet.select', { selector, scope, until, waitMs: WAIT_MS });
  if (boards.length > 0) return boards;
  const cause =
    scope === 'found' ? 'No board was found.' : 'No board is adopted yet. See `mimifleet adopt --help`.';
  throw new FleetError('not-found', cause);
}

export async function selectBoard(
  client: FleetClient,
  selector: string,
  until: Selection['until'],
): Promise<Board> {
  const [board, ...others] = await selectBoards(client, selector, until);
  if (board && others.length === 0) return board;
  throw new FleetError(
    'usage',
    `This command takes one board, and "${selector}" names ${others.length + 1}.`,
  );
}

/** Runs a job on each board at once and prints the results. A board fails alone; if all do, so does the command. */
export async function onEachBoard<Result extends object>(
  command: Command,
  boards: Board[],
  job: (board: Board) => Promise<Result>,
  describe: (done: { board: Board; result: Result }[]) => string[],
): Promise<void> {
  const outcomes = await Promise.all(
    boards.map((board) =>
      job(board).then(
        (result) => ({ board, result }),
        (error: unknown) => ({ board, error: toErrorData(error) }),
      ),
    ),
  );
  const done = outcomes.filter((outcome) => 'result' in outcome);
  const failed = outcomes.filter((outcome) => 'error' in outcome);
  const reasons = failed.map(({ board, error }) => withName(board, error));
  if (failed[0] && done.length === 0) throw new FleetError(failed[0].error.code, reasons.join('\n'));

  const rows = outcomes.map(({ board, ...rest }) => ({
    id: board.id,
    ...('result' in rest ? rest.result : rest),
  }));
  answer(command, rows, describe(done));
  for (const reason of reasons) note(`mimifleet: ${reason}`);
  if (failed.length > 0) process.exitCode = EXIT_FAILED;
}

function withName({ name }: Board, { message }: ErrorData): string {
  return message.includes(name) ? message : `${name}: ${message}`;
}
