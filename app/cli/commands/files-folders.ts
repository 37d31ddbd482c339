import { lstat, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { FleetError } from '../../api/errors.ts';
import { MAX_FOLDER_FILES, MAX_UPLOAD_BYTES } from '../../api/limits.ts';
import type { PlainFile } from '../../api/memory.ts';
import { isClutter, NAMES_FILE } from '../../api/plain-folder.ts';
import { parsePath } from '../arguments.ts';
import { BOARD_HELP, selectSynced } from '../boards.ts';
import { DRY_RUN_HELP, openBoard, runPlan } from '../changes.ts';
import { explainFailure, readLocalFile } from '../local-file.ts';
import { agrees } from '../prompts.ts';
import { answer, connect } from '../session.ts';
import { counted, oneLine } from '../text.ts';
import { parseSpan } from '../time.ts';

export function addFolderCommands(files: Command): void {
  files
    .command('export')
    .description("Save a board's files in a folder")
    .argument('<board>', BOARD_HELP)
    .argument('<dir>', 'the folder, which is created if need be', parsePath)
    .option('--at <time>', 'as they were then, such as "2026-03-18 14:05"', (text) => parseSpan(text).last)
    .option('--whole-conversations', 'with the messages that the board has dropped')
    .action(async (selector: string, folder: string, options: { at?: number; wholeConversations?: true }) => {
      const client = await connect(files);
      const board = await selectSynced(client, selector);
      const plain = await client.call('memory.export', { boardId: board.id, ...options });
      const isInUse = (await readdir(folder).catch(() => [])).length > 0;
      if (
        isInUse &&
        !(await agrees(files, `${folder} is not empty, and files of the same name will be replaced.`))
      )
        return;
      await refuseLinkedFolders(folder, plain);
      await writeFolder(folder, plain).catch((error: unknown) => {
        throw explainFailure(error, 'write', folder);
      });
      const saved = plain.flatMap(({ path, name }) => (path === null ? [] : { path, name }));
      answer(files, saved, [
        `Saved ${counted(saved.length, 'file')} of ${board.name} in ${folder}.`,
        ...saved.flatMap(({ path, name }) => (path === name ? [] : oneLine(`${path} is saved as ${name}`))),
      ]);
    });

  const importing = files
    .command('import')
    .description('Write the files of a folder to a board')
    .argument('<board>', BOARD_HELP)
    .argument('<dir>', 'a folder laid out as an export is', parsePath)
    .option('--dry-run', DRY_RUN_HELP)
    .action(async (selector: string, folder: string) => {
      const plain = await readFolder(folder);
      const [client, board] = await openBoard(files, selector);
      await runPlan(importing, [board], (dryRun) =>
        client.call('memory.import', { boardId: board.id, files: plain, dryRun }),
      );
    });
}

/** A link to a folder would lead the files, whose names the agent chooses, out of the export. */
async function refuseLinkedFolders(root: string, plain: PlainFile[]): Promise<void> {
  const folders = new Set(plain.map(({ name }) => dirname(name)));
  for (const folder of folders) {
    if (folder === '.') continue;
    folders.add(dirname(folder));
    if ((await lstat(join(root, folder)).catch(() => null))?.isSymbolicLink()) {
      throw new FleetError('invalid', `${join(root, folder)} is a link, not a folder. Nothing was saved.`);
    }
  }
}

async function writeFolder(folder: string, plain: PlainFile[]): Promise<void> {
  await mkdir(folder, { recursive: true });
  await rm(join(folder, NAMES_FILE), { force: true });
  for (const { name, data } of plain) {
    const target = join(folder, name);
    await mkdir(dirname(target), { recursive: true });
    // Removed first, so that a link of that name is not followed.
    await rm(target, { force: true });
    await writeFile(target, Buffer.from(data, 'base64'), { flag: 'wx' });
  }
}

async function readFolder(root: string): Promise<PlainFile[]> {
  const plain: PlainFile[] = [];
  let bytes = 0;
  const folders = [''];
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error: unknown) => {
      throw explainFailure(error, 'read', root);
    });
    for (const entry of entries.filter(({ name }) => !isClutter(name))) {
      const name = folder + entry.name;
      if (entry.isDirectory()) folders.push(`${name}/`);
      // A link could lead to a key, which the agent would then hand to its model.
      else if (!entry.isFile())
        throw new FleetError('invalid', `${join(root, name)} is a link or a device, not a file.`);
      else {
        const data = await readLocalFile(join(root, name));
        bytes += data.length;
        plain.push({ name, data: data.toString('base64') });
      }
      if (bytes > MAX_UPLOAD_BYTES || plain.length + folders.length > MAX_FOLDER_FILES) {
        throw new FleetError('storage-full', `${root} holds more than any board can. Nothing was sent.`);
      }
    }
  }
  return plain;
}
