import type { Command } from 'commander';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { EXIT_FAILED } from '../exit-status.ts';
import { answer, connect } from '../session.ts';

const FAILED = /^(Unrecognized command|Command returned non-zero error code.*)$/;

export function addConsole(program: Command): void {
  const command = program
    .command('console')
    .description("Run one command on a board's USB console")
    .argument('<board>', BOARD_HELP)
    .argument('<line>', 'the command with its arguments, in quotes; "help" lists them')
    .action(async (selector: string, line: string) => {
      const client = await connect(command);
      const { id: boardId } = await selectBoard(client, selector, 'known');
      const { output } = await client.call('usb.run', { boardId, line });
      const lines = output.replace(/\n$/, '').split('\n');
      answer(command, { output }, lines);
      if (FAILED.test(lines.at(-1) ?? '')) process.exitCode = EXIT_FAILED;
    });
}
