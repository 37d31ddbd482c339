import type { Command } from 'commander';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { agrees } from '../prompts.ts';
import { answer, connect } from '../session.ts';
import { noteSetAside } from './data-set-aside.ts';

export function addErase(program: Command): void {
  const command = program
    .command('erase')
    .summary("Erase a board's data from this computer for good")
    .description(
      "Erase a board's files, history, chats, logs and backups from this computer. The board keeps its own.",
    )
    .argument('<board>', BOARD_HELP)
    .action(async (selector: string) => {
      const client = await connect(command);
      const { id, name } = await selectBoard(client, selector, 'known');
      await noteSetAside(client);
      const warning = `This erases all that is stored of ${name}, its history and backups too. It cannot be undone.`;
      if (!(await agrees(command, warning))) return;
      await client.call('memory.erase', { boardId: id });
      answer(command, { id }, [`Erased. What ${name} itself still holds is copied again at its next sync.`]);
    });
}
