import type { Command } from 'commander';
import type { Board, FirmwareImage } from '../../api/records.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { addToLibrary } from '../library.ts';
import { answer, connect } from '../session.ts';
import { counted, formatSize, formatTime, MISSING, table } from '../text.ts';

const MOST_NAMED = 3;

export function addFirmware(program: Command): void {
  const command = program
    .command('firmware')
    .usage('[options] [add|history]')
    .description('List the library of firmware images, or add to it')
    .action(async () => {
      const client = await connect(command);
      const boards = await client.call('fleet.list', {});
      const images = (await client.call('updates.library', {})).map((image) => withBoards(image, boards));
      const empty = ['The library is empty. Add to it with `mimifleet firmware add IMAGE`.'];
      answer(command, images, images.length > 0 ? describeImages(images) : empty);
    });

  command
    .command('add')
    .description('Check an image and keep it in the library')
    .argument('<image>', 'an app image, or a build folder')
    .action(async (path: string) => {
      const client = await connect(command);
      const image = withBoards(await addToLibrary(client, path), await client.call('fleet.list', {}));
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

interface ListedImage extends FirmwareImage {
  /** Those that run it, or did when last seen. */
  boards: Pick<Board, 'id' | 'name'>[];
}

function withBoards(image: FirmwareImage, boards: Board[]): ListedImage {
  const running = boards.filter(({ imageSha256 }) => imageSha256 === image.sha256);
  return { ...image, boards: running.map(({ id, name }) => ({ id, name })) };
}

function describeBoards({ boards }: ListedImage): string {
  if (boards.length > MOST_NAMED) return counted(boards.length, 'board');
  return boards.map(({ name }) => name).join(', ') || MISSING;
}

function describeImages(images: ListedImage[]): string[] {
  const rows = images.map((image) => [
    image.version,
    image.chip,
    image.sha256.slice(0, 12),
    formatSize(image.size),
    formatTime(image.addedAt),
    describeBoards(image),
    image.virtualOnly ? 'for virtual boards only' : '',
  ]);
  return table([['VERSION', 'CHIP', 'DIGEST', 'SIZE', 'ADDED', 'RUNS ON'], ...rows], [3]);
}
