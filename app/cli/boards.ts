import type { Command } from 'commander';
import type { FleetClient } from '../api/client.ts';
import { FleetError, toErrorData } from '../api/errors.ts';
import type { Params } from '../api/methods.ts';
import type { Board } from '../api/records.ts';
import { answerWithFailures } from './failures.ts';
import { note } from './output.ts';
import { formatTime } from './text.ts';

/** How long a command waits for discovery and links. */
export const WAIT_MS = 10_000;

export const BOARD_HELP = 'a name or an id';
export const BOARDS_HELP = 'a name, an id, "tag:NAME" or "all", or several joined by commas';

export const NONE_FOUND =
  'No board was found. Stock and blank boards do not announce themselves: plug one in and see `mimifleet ports`, ' +
  'or give its address to `mimifleet adopt`.';

type Selection = Params<'fleet.select'>;

export async function selectBoards(
  client: FleetClient,
  selector: string,
  until: Selection['until'],
  scope: Selection['scope'] = 'adopted',
): Promise<Board[]> {
  const boards = await client.call('fleet.select', { selector, scope, until, waitMs: WAIT_MS });
  if (boards.length > 0) return boards;
  const cause = scope === 'found' ? NONE_FOUND : 'No board is adopted yet. See `mimifleet adopt --help`.';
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

/** A board to read stored files of: synced first if it can be, and otherwise with a note of their age. */
export async function selectSynced(client: FleetClient, selector: string): Promise<Board> {
  const board = await selectBoard(client, selector, 'tried');
  if (board.capabilities.includes('files')) {
    await client.call('files.sync', { boardId: board.id });
    return board;
  }
  const { files, syncedAt } = await client.call('files.list', { boardId: board.id });
  const state = `${board.name} ${board.status === 'online' ? 'cannot sync' : `is ${board.status}`}`;
  if (syncedAt === null && files.length === 0) {
    // The engine's refusal says what would let it sync.
    if (board.status === 'online') await client.call('files.sync', { boardId: board.id });
    throw new FleetError(
      board.status === 'unpaired' ? 'unpaired' : 'offline',
      `${state}, and nothing of it is stored yet.`,
    );
  }
  note(`${state}. This is the stored copy${syncedAt === null ? '' : `, synced ${formatTime(syncedAt)}`}.`);
  return board;
}

/** Gives each of them the time to link. Unlike `selectBoards`, it takes an empty fleet. */
export function awaitBoards(client: FleetClient, selector = 'all'): Promise<Board[]> {
  return client.call('fleet.select', { selector, scope: 'adopted', until: 'tried', waitMs: WAIT_MS });
}

/** A board that is not among them goes by its id. */
export function namesOf(boards: Board[]): (boardId: string) => string {
  const names = new Map(boards.map(({ id, name }) => [id, name]));
  return (boardId) => names.get(boardId) ?? boardId;
}

/** Runs a job on each board at once and prints the results. */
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

  const rows = outcomes.map(({ board, ...rest }) => ({
    id: board.id,
    ...('result' in rest ? rest.result : rest),
  }));
  const failures = failed.map(({ board, error }) => ({ subject: board.name, error }));
  answerWithFailures(command, rows, () => describe(done), failures);
}
