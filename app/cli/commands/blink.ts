import type { Command } from 'commander';
import { wholeNumber } from '../arguments.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { answer, connect } from '../session.ts';

export function addBlink(program: Command): void {
  const command = program
    .command('blink')
    .description("Flash a board's LED for ten seconds")
    .argument('<board>', BOARD_HELP)
    .option('--pin <pin>', "the LED's pin, if it is not 48", wholeNumber(0, 48))
    .action(async (selector: string, { pin }: { pin?: number }) => {
      const client = await connect(command);
      const { id, name } = await selectBoard(client, selector, 'online');
      await client.call('board.blink', { boardId: id, pin });
      answer(command, { id }, [`${name} is blinking.`]);
    });
}
