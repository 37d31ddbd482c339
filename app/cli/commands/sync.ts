import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import { FleetError } from '../../api/errors.ts';
import type { Board } from '../../api/records.ts';
import { BOARDS_HELP, onEachBoard, selectBoard, selectBoards } from '../boards.ts';
import { note } from '../output.ts';
import { connect } from '../session.ts';
import { formatSize, formatTime, table } from '../text.ts';

export function addSync(program: Command): void {
  const command = program
    .command('sync')
    .description("Bring the stored copy of boards' files up to date")
    .argument('<boards>', BOARDS_HELP)
    .action(async (selector: string) => {
      const client = await connect(command);
      await onEachBoard(
        command,
        await selectBoards(client, selector, 'online'),
        ({ id }) => client.call('files.sync', { boardId: id }),
        (done) => {
          const rows = done.map(({ board, result: { files, changed, removed, bytes } }) => [
            board.name,
            ...[files, changed, removed].map(String),
            formatSize(bytes),
          ]);
          return table([['NAME', 'FILES', 'CHANGED', 'REMOVED', 'FETCHED'], ...rows], [1, 2, 3, 4]);
        },
      );
    });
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
    throw new FleetError(
      board.status === 'unpaired' ? 'unpaired' : 'offline',
      `${state}, and nothing of it is stored yet.`,
    );
  }
  note(`${state}. This is the stored copy${syncedAt === null ? '' : `, synced ${formatTime(syncedAt)}`}.`);
  return board;
}
