import type { Command } from 'commander';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { answer, connect } from '../session.ts';

export function addName(program: Command): void {
  const command = program
    .command('name')
    .description('Rename a board')
    .argument('<board>', BOARD_HELP)
    .argument('<name>', 'the new name')
    .action(async (selector: string, wanted: string) => {
      const client = await connect(command);
      const board = await selectBoard(client, selector, 'known');
      const { id, name } = await client.call('fleet.rename', { boardId: board.id, name: wanted });
      answer(command, { id, name }, [`${id} is now ${name}.`]);
    });
}
