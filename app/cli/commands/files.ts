import type { Command } from 'commander';
import type { Inspection } from '../../api/records.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { readUpload } from '../local-file.ts';
import { printBytes, printJson } from '../output.ts';
import { answer, connect, globalsOf } from '../session.ts';
import { formatSize, table } from '../text.ts';
import { selectSynced } from './sync.ts';

const PATH_HELP = 'a path on the board, such as memory/MEMORY.md';

type ListedFile = Inspection['files'][number];

export function addFiles(program: Command): void {
  const command = program
    .command('files')
    .usage('[options] ls|cat|put')
    .summary("List, read and write a board's files")
    .description("List, read and write a board's files. While the board is off, reads give the stored copy.");

  command
    .command('ls')
    .description('List the files')
    .argument('<board>', BOARD_HELP)
    .action(async (selector: string) => {
      const client = await connect(command);
      const board = await selectSynced(client, selector);
      const { files } = await client.call('files.list', { boardId: board.id });
      answer(command, files.map(listed), describeFiles(files));
    });

  command
    .command('cat')
    .description('Print a file, byte for byte')
    .argument('<board>', BOARD_HELP)
    .argument('<path>', PATH_HELP)
    .action(async (selector: string, path: string) => {
      const client = await connect(command);
      const board = await selectSynced(client, selector);
      const file = await client.call('files.read', { boardId: board.id, path });
      if (globalsOf(command).json) printJson({ ...listed(file), data: file.data });
      else printBytes(Buffer.from(file.data, 'base64'));
    });

  command
    .command('put')
    .description('Write a file to the board')
    .argument('<board>', BOARD_HELP)
    .argument('<path>', PATH_HELP)
    .argument('<file>', 'the file on this computer')
    .action(async (selector: string, path: string, source: string) => {
      const data = await readUpload(source);
      const client = await connect(command);
      const board = await selectBoard(client, selector, 'online');
      const file = await client.call('files.write', { boardId: board.id, path, data });
      answer(command, listed(file), [`Wrote ${file.path} (${formatSize(file.size)}) to ${board.name}.`]);
    });
}

export function describeFiles(files: ListedFile[]): string[] {
  return table([['SIZE', 'PATH'], ...files.map(({ path, size }) => [formatSize(size), path])], [0]);
}

function listed({ path, size, sha256 }: ListedFile): ListedFile {
  return { path, size, sha256 };
}
