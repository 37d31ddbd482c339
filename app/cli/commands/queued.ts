import { Option, type Command } from 'commander';
import type { QueuedChange } from '../../api/setup-records.ts';
import { BOARDS_HELP, selectBoards } from '../boards.ts';
import { answer, connect } from '../session.ts';
import { formatTime, table } from '../text.ts';

export function addQueued(program: Command): void {
  const command = program
    .command('queued')
    .description('List, send or drop the settings that wait for boards')
    .argument('[boards]', BOARDS_HELP, 'all')
    .addOption(
      new Option(
        '--keep <side>',
        '"mine" sends them over whatever the board has; "board" drops them',
      ).choices(['mine', 'board']),
    )
    .action(async (selector: string, { keep }: { keep?: 'mine' | 'board' }) => {
      const client = await connect(command);
      const boards = await selectBoards(client, selector, 'tried');
      const names = new Map(boards.map(({ id, name }) => [id, name]));
      const list = async (): Promise<QueuedChange[]> =>
        (await client.call('settings.queued', {})).filter(({ boardId }) => names.has(boardId));
      if (keep)
        for (const { boardId } of await list()) await client.call('settings.resolve', { boardId, keep });
      const queued = await list();
      const rows = queued.map(({ boardId, queuedAt, keys, problem }) => [
        names.get(boardId) ?? boardId,
        formatTime(queuedAt),
        keys.join(', '),
        problem ?? '',
      ]);
      answer(
        command,
        queued,
        queued.length > 0 ? table([['BOARD', 'SINCE', 'SETTINGS'], ...rows]) : ['Nothing is queued.'],
      );
    });
}
