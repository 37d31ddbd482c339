import type { Command } from 'commander';
import type { FirmwareImage } from '../../api/records.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { readUpload } from '../local-file.ts';
import { answer, connect } from '../session.ts';
import { formatSize, formatTime, MISSING, table } from '../text.ts';

export function addFirmware(program: Command): void {
  const command = program
    .command('firmware')
    .usage('[options] [add|history]')
    .description('List the library of firmware images, or add to it')
    .action(async () => {
      const client = await connect(command);
      const images = await client.call('updates.library', {});
      const empty = ['The library is empty. Add to it with `mimifleet firmware add IMAGE`.'];
      answer(command, images, images.length > 0 ? describeImages(images) : empty);
    });

  command
    .command('add')
    .description('Check an image and keep it in the library')
    .argument('<image>', 'an app image')
    .action(async (path: string) => {
      const data = await readUpload(path);
      const client = await connect(command);
      const image = await client.call('updates.addImage', { data });
      answer(command, image, describeImages([image]));
    });

  command
    .command('history')
    .description("List a board's updates, newest first")
    .argument('<board>', BOARD_HELP)
    .action(async (selector: string) => {
      const client = await connect(command);
      const board = await selectBoard(client, selector, 'known');
      const records = await client.call('updates.history', { boardId: board.id });
      const rows = records.map(({ at, fromVersion, toVersion, result, reason }) => [
        formatTime(at),
        fromVersion ?? MISSING,
        toVersion,
        result,
        reason ?? '',
      ]);
      const lines = table([['TIME', 'FROM', 'TO', 'RESULT'], ...rows]);
      answer(
        command,
        records,
        records.length > 0 ? lines : [`${board.name} has not been updated from here.`],
      );
    });
}

function describeImages(images: FirmwareImage[]): string[] {
  const rows = images.map(({ version, sha256, size, addedAt, virtualOnly }) => [
    version,
    sha256.slice(0, 12),
    formatSize(size),
    formatTime(addedAt),
    virtualOnly ? 'for virtual boards only' : '',
  ]);
  return table([['VERSION', 'DIGEST', 'SIZE', 'ADDED'], ...rows], [2]);
}
