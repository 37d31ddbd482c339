import type { Command } from 'commander';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { answer, connect } from '../session.ts';
import { oneLine } from '../text.ts';

export function addModels(program: Command): void {
  const command = program
    .command('models')
    .description("List the models that a board's provider offers")
    .argument('<board>', BOARD_HELP)
    .action(async (selector: string) => {
      const client = await connect(command);
      const models = await client.call('setup.models', {
        boardId: (await selectBoard(client, selector, 'online')).id,
      });
      answer(command, models, models.map(oneLine));
    });
}
