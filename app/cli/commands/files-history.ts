import type { Command } from 'commander';
import { diffComm } from 'node-diff3';
import type { FleetClient } from '../../api/client.ts';
import { FleetError } from '../../api/errors.ts';
import type { FileVersion } from '../../api/memory-records.ts';
import type { Results } from '../../api/methods.ts';
import type { Board } from '../../api/records.ts';
import { BOARD_HELP, selectSynced } from '../boards.ts';
import { DRY_RUN_HELP, openBoard, PATH_HELP, runPlan } from '../changes.ts';
import { answer, connect } from '../session.ts';
import { counted, formatSize, formatTime, MISSING, table } from '../text.ts';
import { parseSpan } from '../time.ts';

export const VERSION_HELP = 'a number from `files history`, or the start of a hash';
const MIN_HASH_LENGTH = 8;
/** Comparing lines takes quadratic time. */
const MAX_COMPARED_LINES = 5000;

export function addHistoryCommands(files: Command): void {
  files
    .command('history')
    .description('List the versions of a file, newest first')
    .argument('<board>', BOARD_HELP)
    .argument('<path>', PATH_HELP)
    .action(async (selector: string, path: string) => {
      const client = await connect(files);
      const board = await selectSynced(client, selector);
      const versions = await client.call('files.history', { boardId: board.id, path });
      const rows = versions.map(({ version, seenAt, author, size, sha256, unsent }) => [
        String(version),
        formatTime(seenAt),
        unsent ? `${author} (not sent)` : author,
        sha256 ? formatSize(size) : 'removed',
        sha256?.slice(0, 12) ?? MISSING,
      ]);
      answer(files, versions, table([['VERSION', 'SEEN', 'AUTHOR', 'SIZE', 'SHA-256'], ...rows], [0, 3]));
    });

  files
    .command('diff')
    .description('Show the lines that differ between two versions')
    .argument('<board>', BOARD_HELP)
    .argument('<path>', PATH_HELP)
    .argument('<from>', VERSION_HELP)
    .argument('[to]', "the same; the board's version by default")
    .action(async (selector: string, path: string, from: string, to?: string) => {
      const client = await connect(files);
      const board = await selectSynced(client, selector);
      const linesOf = async (version?: string): Promise<string[]> =>
        Buffer.from((await readVersion(client, board, path, version)).data, 'base64')
          .toString()
          .split(/\r?\n/);
      const changes = differences(await linesOf(from), await linesOf(to));
      const lines = changes.flatMap(({ line, removed, added }) => [
        `@ line ${line}`,
        ...removed.map((text) => `-${text}`),
        ...added.map((text) => `+${text}`),
      ]);
      answer(files, changes, lines);
    });

  const restore = files
    .command('restore')
    .description('Put an earlier version of a file back')
    .argument('<board>', BOARD_HELP)
    .argument('<path>', PATH_HELP)
    .argument('<version>', VERSION_HELP)
    .option('--dry-run', DRY_RUN_HELP)
    .action(async (selector: string, path: string, typed: string) => {
      const [client, board] = await openBoard(files, selector);
      const { version } = await findVersion(client, board, path, typed);
      await runPlan(restore, [board], (dryRun) =>
        client.call('files.restore', { boardId: board.id, path, version, dryRun }),
      );
    });

  const rewind = files
    .command('rewind')
    .description('Put the whole board back as it was at a time, or list the times at which it changed')
    .argument('<board>', BOARD_HELP)
    .argument(
      '[time]',
      'such as "2026-03-18 14:05"; a day alone means its end',
      (text) => parseSpan(text).last,
    )
    .option('--dry-run', DRY_RUN_HELP)
    .action(async (selector: string, at?: number) => {
      const [client, board] = await openBoard(files, selector);
      const boardId = board.id;
      if (at !== undefined) {
        return runPlan(rewind, [board], (dryRun) => client.call('memory.restore', { boardId, at, dryRun }));
      }
      const points = await client.call('memory.restorePoints', { boardId });
      const rows = points.map(({ at: time, written, removed, path }) => [
        formatTime(time),
        written + removed === 1 ? path : counted(written + removed, 'file'),
        removed > 0 ? `${removed} removed` : '',
      ]);
      answer(files, points, table([['TIME', 'CHANGED'], ...rows]));
    });
}

/** The board's version, unless one is named. */
export async function readVersion(
  client: FleetClient,
  board: Board,
  path: string,
  typed: string | undefined,
): Promise<Results['files.read']> {
  const sha256 = typed === undefined ? undefined : (await findVersion(client, board, path, typed)).sha256;
  if (sha256 === null) throw new FleetError('not-found', `That version is the removal of ${path}.`);
  return client.call('files.read', { boardId: board.id, path, sha256 });
}

async function findVersion(
  client: FleetClient,
  board: Board,
  path: string,
  typed: string,
): Promise<FileVersion> {
  const versions = await client.call('files.history', { boardId: board.id, path });
  const found =
    versions.find(({ version }) => String(version) === typed) ??
    versions.find(({ sha256 }) => typed.length >= MIN_HASH_LENGTH && sha256?.startsWith(typed.toLowerCase()));
  if (found) return found;
  throw new FleetError(
    'not-found',
    `${path} has no version ${typed}. \`mimifleet files history\` lists them.`,
  );
}

function differences(from: string[], to: string[]): { line: number; removed: string[]; added: string[] }[] {
  const firstChange = to.findIndex((text, index) => text !== from[index]);
  const start = firstChange < 0 ? to.length : firstChange;
  const [before, after] = [from.slice(start), to.slice(start)];
  let line = start + 1;
  if (Math.min(before.length, after.length) > MAX_COMPARED_LINES)
    return [{ line, removed: before, added: after }];
  return diffComm(before, after).flatMap((part) => {
    const at = line;
    line += (part.common ?? part.buffer2).length;
    return part.common ? [] : { line: at, removed: part.buffer1, added: part.buffer2 };
  });
}
