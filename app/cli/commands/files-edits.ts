import { Argument, type Command } from 'commander';
import { BOARD_HELP, BOARDS_HELP, selectBoards } from '../boards.ts';
import { answerOutcome, openBoard, PATH_HELP } from '../changes.ts';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { table } from '../text.ts';

export function addEditCommands(files: Command): void {
  files
    .command('edits')
    .alias('conflicts')
    .description('List the changes that are queued, refused or in conflict')
    .argument('[boards]', BOARDS_HELP, 'all')
    .action(async (selector: string) => {
      const client = await connect(files);
      const boards = await selectBoards(client, selector, 'tried');
      const edited = new Set(await client.call('files.edited', {}));
      const lists = boards
        .filter(({ id }) => edited.has(id))
        .map(async ({ id, name, capabilities }) => {
          if (capabilities.includes('files')) await client.call('files.sync', { boardId: id });
          return (await client.call('files.list', { boardId: id })).edits.map((edit) => ({
            id,
            name,
            ...edit,
          }));
        });
      const edits = (await Promise.all(lists)).flat();
      const rows = edits.map(({ name, path, state, sha256, problem }) => [
        ...[name, path, state],
        sha256?.slice(0, 12) ?? 'removal',
        problem ?? '',
      ]);
      answer(files, edits, rows.length > 0 ? table([['NAME', 'PATH', 'STATE', 'MINE'], ...rows]) : []);
      if (rows.length === 0) note('Every change has reached its board.');
      else note('`files diff BOARD PATH MINE` compares the two sides, and `files resolve` keeps one.');
    });

  files
    .command('resolve')
    .description('End a conflict, or withdraw a queued change. The other side stays in the history')
    .argument('<board>', BOARD_HELP)
    .argument('<path>', PATH_HELP)
    .addArgument(new Argument('<keep>', 'whose version to keep').choices(['mine', 'board']))
    .action(async (selector: string, path: string, keep: 'mine' | 'board') => {
      const [client, board] = await openBoard(files, selector);
      const outcome = await client.call('files.resolve', { boardId: board.id, path, keep });
      answerOutcome(
        files,
        board,
        outcome,
        `${board.name} has ${keep === 'mine' ? 'your' : 'its own'} ${outcome.path}.`,
      );
    });
}
