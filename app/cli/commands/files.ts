import type { Command } from 'commander';
import type { Inspection } from '../../api/records.ts';
import { BOARD_HELP, selectSynced } from '../boards.ts';
import { answerOutcome, noteUnarrived, openBoard, PATH_HELP } from '../changes.ts';
import { readUpload } from '../local-file.ts';
import { printBytes, printJson } from '../output.ts';
import { answer, connect, globalsOf } from '../session.ts';
import { formatSize, table } from '../text.ts';
import { addEditCommands } from './files-edits.ts';
import { addFolderCommands } from './files-folders.ts';
import { addHistoryCommands, readVersion, VERSION_HELP } from './files-history.ts';
import { addSharingCommands } from './files-sharing.ts';

type ListedFile = Inspection['files'][number];

export function addFiles(program: Command): void {
  const command = program
    .command('files')
    .usage('[options] ls|cat|put|…')
    .summary("Read, change, restore and export a board's files")
    .description(
      "Work with a board's files. While it is off, reads give the stored copy and changes are queued.",
    );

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
    .argument('[version]', VERSION_HELP)
    .action(async (selector: string, path: string, version?: string) => {
      const client = await connect(command);
      const board = await selectSynced(client, selector);
      const file = await readVersion(client, board, path, version);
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
      const [client, board] = await openBoard(command, selector);
      const file = await client.call('files.write', { boardId: board.id, path, data });
      const merged = file.state === 'merged' ? ', merged with a change that the agent had just made' : '';
      const done = `Wrote ${file.path} (${formatSize(file.size)}) to ${board.name}${merged}.`;
      answer(
        command,
        file.state === 'written' ? listed(file) : file,
        noteUnarrived(board, [file]) ? [] : [done],
      );
    });

  command
    .command('rm')
    .description('Remove a file from the board. Its versions stay in the history')
    .argument('<board>', BOARD_HELP)
    .argument('<path>', PATH_HELP)
    .action(async (selector: string, path: string) => {
      const [client, board] = await openBoard(command, selector);
      const outcome = await client.call('files.remove', { boardId: board.id, path });
      answerOutcome(command, board, outcome, `Removed ${outcome.path} from ${board.name}.`);
    });

  for (const add of [addHistoryCommands, addEditCommands, addSharingCommands, addFolderCommands])
    add(command);
}

export function describeFiles(files: ListedFile[]): string[] {
  return table([['SIZE', 'PATH'], ...files.map(({ path, size }) => [formatSize(size), path])], [0]);
}

function listed({ path, size, sha256 }: ListedFile): ListedFile {
  return { path, size, sha256 };
}
