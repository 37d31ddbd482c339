import type { Command } from 'commander';
import { BOARDS_HELP, selectBoards } from '../boards.ts';
import { DRY_RUN_HELP, PATH_HELP, runPlan } from '../changes.ts';
import { readUpload } from '../local-file.ts';
import { answer, connect } from '../session.ts';
import { table } from '../text.ts';

export function addSharingCommands(files: Command): void {
  const send = files
    .command('send')
    .description('Write a file to several boards')
    .argument('<boards>', BOARDS_HELP)
    .argument('<path>', PATH_HELP)
    .argument('<file>', 'the file on this computer')
    .option('--dry-run', DRY_RUN_HELP)
    .action(async (selector: string, path: string, source: string) => {
      const data = await readUpload(source);
      const client = await connect(files);
      const boards = await selectBoards(client, selector, 'tried');
      const boardIds = boards.map(({ id }) => id);
      await runPlan(send, boards, (dryRun) => client.call('files.send', { boardIds, path, data, dryRun }));
    });

  files
    .command('compare')
    .description('Show which boards have the same version of a file')
    .argument('<path>', PATH_HELP)
    .argument('[boards]', BOARDS_HELP, 'all')
    .action(async (path: string, selector: string) => {
      const client = await connect(files);
      const boards = await selectBoards(client, selector, 'known');
      const copies = await client.call('files.compare', { path });
      const found = boards.map(({ id, name }) => {
        const { sha256 = null, edit = null } = copies.find(({ boardId }) => boardId === id) ?? {};
        return { id, name, sha256, edit };
      });
      const rows = [...Map.groupBy(found, ({ sha256 }) => sha256)].map(([sha256, same]) => [
        sha256?.slice(0, 12) ?? 'missing',
        same.map(({ name, edit }) => (edit ? `${name} (${edit})` : name)).join(', '),
      ]);
      answer(files, found, table([['SHA-256', 'BOARDS'], ...rows]));
    });
}
