import type { Command } from 'commander';
import { BOARDS_HELP, onEachBoard, selectBoards } from '../boards.ts';
import { connect } from '../session.ts';
import { formatSize, table } from '../text.ts';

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
