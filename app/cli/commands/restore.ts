import type { Command } from 'commander';
import { parsePort } from '../arguments.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { describeReport, PORT_HELP, RESET_WARNING, showProgress } from '../flashing.ts';
import { agrees } from '../prompts.ts';
import { answer, connect } from '../session.ts';
import { counted } from '../text.ts';

export function addRestore(program: Command): void {
  const command = program
    .command('restore')
    .summary("Put a board's files and settings back, or on another")
    .description(
      "Put a board's files and settings on the board at a port, which keeps its firmware and pairings.",
    )
    .argument('<board>', `whose data: ${BOARD_HELP}`)
    .argument('<port>', PORT_HELP, parsePort)
    .option('--from <backup>', 'one that `backups` lists, or "synced" for the files as last synced')
    .action(async (selector: string, port: string, { from }: { from?: string }) => {
      const client = await connect(command);
      const board = await selectBoard(client, selector, 'known');
      const warning = `What the board on ${port} holds is backed up, and replaced by ${board.name}'s. ${RESET_WARNING}`;
      if (!(await agrees(command, warning, 'Restore?'))) return;
      showProgress(client, [port]);
      const report = await client.call('flash.restore', { port, boardId: board.id, from });
      const settings = report.from ? ` and the settings of backup ${report.from}` : '';
      const summary = `restored ${counted(report.files, 'file')}${settings}; what it held is in backup ${report.backupId}`;
      answer(command, report, describeReport(report, summary));
    });
}
