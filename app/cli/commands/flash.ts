import type { Command } from 'commander';
import type { FlashReport } from '../../api/flashing.ts';
import {
  answerForPorts,
  describeReport,
  PORT_HELP,
  readSource,
  RESET_WARNING,
  showProgress,
} from '../flashing.ts';
import { note } from '../output.ts';
import { agrees } from '../prompts.ts';
import { connect } from '../session.ts';
import { formatSize } from '../text.ts';

const ERASE_WARNING = 'All memory and settings are erased, after a backup.';

export function addFlash(program: Command): void {
  const command = program
    .command('flash')
    .summary('Write firmware, keeping memory and settings')
    .description(`Write firmware. Memory and settings are kept, also with a merged image. ${RESET_WARNING}`)
    .argument(
      '<image>',
      "a build folder, an app or merged image, a release's files, or a version in the library",
    )
    .argument('<port...>', PORT_HELP)
    .option('--erase', 'back the board up, and then erase its memory and settings too')
    .action(async (image: string, rest: string[], { erase }: { erase?: true }) => {
      const client = await connect(command);
      const { source, ports } = await readSource(client, image, rest);
      if (!erase) note(RESET_WARNING);
      else if (!(await agrees(command, `${ERASE_WARNING} ${RESET_WARNING}`, 'Erase?'))) return;
      showProgress(client, ports);
      answerForPorts<FlashReport>(
        command,
        await client.call('flash.write', { ports, source, erase }),
        (report) => {
          const { result, version, writtenBytes, backupId } = report;
          const done =
            result === 'flashed'
              ? `flashed ${version}, ${formatSize(writtenBytes)} written`
              : `already holds ${version}`;
          return describeReport(report, backupId ? `${done}, backup ${backupId}` : done);
        },
      );
    });
}
