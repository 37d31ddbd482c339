import type { Command } from 'commander';
import { parsePort } from '../arguments.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { EXIT_FAILED } from '../exit-status.ts';
import { describeReport, PORT_HELP, RESET_WARNING, showProgress } from '../flashing.ts';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { counted, formatTime, MISSING, table } from '../text.ts';

export function addBackup(program: Command): void {
  const command = program
    .command('backup')
    .summary("Back up a board's files and settings")
    .description(`Back up a board's files and settings, whatever it runs. ${RESET_WARNING}`)
    .argument('<port>', PORT_HELP, parsePort)
    .option('--firmware', 'keep the app too')
    .action(async (port: string, { firmware }: { firmware?: true }) => {
      const client = await connect(command);
      note(RESET_WARNING);
      showProgress(client, [port]);
      const report = await client.call('flash.backup', { port, firmware });
      const held = `backup ${report.backupId}: ${counted(report.files, 'file')}, ${counted(report.settings, 'setting')}`;
      answer(
        command,
        report,
        describeReport(report, report.result === 'good' ? held : `${held}, with damage:`),
      );
      if (report.result !== 'good') process.exitCode = EXIT_FAILED;
    });
}

export function addBackups(program: Command): void {
  const command = program
    .command('backups')
    .description("List a board's backups")
    .argument('<board>', BOARD_HELP)
    .action(async (selector: string) => {
      const client = await connect(command);
      const board = await selectBoard(client, selector, 'known');
      const backups = await client.call('flash.backups', { boardId: board.id });
      const rows = backups.map(({ id, at, reason, version, hasFirmware, files, problems }) => [
        id,
        formatTime(at),
        reason,
        version ?? MISSING,
        [
          counted(files, 'file'),
          ...(hasFirmware ? ['firmware'] : []),
          ...(problems.length > 0 ? ['damaged'] : []),
        ].join(', '),
      ]);
      const lines = table([['BACKUP', 'TAKEN', 'BY', 'RAN', 'HOLDS'], ...rows]);
      answer(command, backups, rows.length > 0 ? lines : [`${board.name} has no backup.`]);
    });
}
