import type { Command } from 'commander';
import { BOARDS_HELP, selectBoards } from '../boards.ts';
import { answer, connect } from '../session.ts';
import { MISSING, table } from '../text.ts';

export function addTag(program: Command): void {
  const command: Command = program
    .command('tag')
    .description('Show, add or remove tags, which `tag:NAME` selects')
    .argument('<boards>', BOARDS_HELP)
    .argument('[tags...]', 'the tags to add')
    .option('--remove', 'remove these tags instead')
    .action(async (selector: string, words: string[], { remove }: { remove?: true }) => {
      if (remove && words.length === 0) command.error('error: name the tags to remove');
      const named = words.flatMap((word) => word.split(','));
      const client = await connect(command);
      const boards = await client.call('fleet.tag', {
        boardIds: (await selectBoards(client, selector, 'known')).map(({ id }) => id),
        add: remove ? [] : named,
        remove: remove ? named : [],
      });
      answer(
        command,
        boards.map(({ id, name, tags }) => ({ id, name, tags })),
        table(boards.map(({ name, tags }) => [name, tags.join(', ') || MISSING])),
      );
    });
}
