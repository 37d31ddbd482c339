import { Argument, type Command } from 'commander';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { answer, connect } from '../session.ts';
import { formatTime, table } from '../text.ts';

export function addInbox(program: Command): void {
  const command: Command = program
    .command('inbox')
    .description('Show or answer what a board asks its owner')
    .argument('<board>', BOARD_HELP)
    .addArgument(new Argument('[answer]', 'what to do with an item').choices(['approve', 'decline']))
    .argument('[id]', 'the item, as listed')
    .action(async (selector: string, verdict: 'approve' | 'decline' | undefined, id: string | undefined) => {
      if (verdict && id === undefined) command.error(`error: ${verdict} needs the id of an item`);
      const client = await connect(command);
      const board = await selectBoard(client, selector, 'online');
      if (id !== undefined) {
        const approve = verdict === 'approve';
        await client.call('inbox.answer', { boardId: board.id, id, approve });
        return answer(command, { id, approved: approve }, [`${approve ? 'Approved' : 'Declined'} ${id}.`]);
      }
      const items = await client.call('inbox.list', { boardId: board.id });
      const rows = items.map((item) => [item.id, item.kind, formatTime(item.at), item.text]);
      const lines = table([['ID', 'KIND', 'TIME', 'TEXT'], ...rows]);
      answer(command, items, items.length > 0 ? lines : [`The inbox of ${board.name} is empty.`]);
    });
}
