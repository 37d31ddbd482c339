import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { Board, FirmwareImage, UpdateResult } from '../../api/records.ts';
import { BOARDS_HELP, selectBoards } from '../boards.ts';
import { EXIT_FAILED } from '../exit-status.ts';
import { readUpload } from '../local-file.ts';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { counted, formatSize, table } from '../text.ts';

const MIN_DIGEST_PREFIX = 8;

interface Outcome {
  board: Board;
  result: UpdateResult | 'halted';
  /** Why it did not get there, or what was done. */
  detail: string;
}

export function addUpdate(program: Command): void {
  const command = program
    .command('update')
    .summary('Update boards over the air')
    .description(
      'Update boards over the air. One board goes first, and the rest follow only if it succeeds. ' +
        'Each reboots and keeps its output levels; one that does not start properly goes back to its old version.',
    )
    .argument('<image>', 'an app image, or a version or digest that `mimifleet firmware` lists')
    .argument('<boards>', BOARDS_HELP)
    .action(async (source: string, selector: string) => {
      const client = await connect(command);
      const image = await findImage(client, source);
      const boards = await selectBoards(client, selector, 'online');
      note(
        `Updating ${counted(boards.length, 'board')} to ${image.version}. A board reboots, and keeps its output levels.`,
      );
      const outcomes = await updateBoards(client, image, boards, note);
      answer(
        command,
        outcomes.map(({ board, result, detail }) => ({
          id: board.id,
          result,
          ...(!succeeded(result) && { reason: detail }),
        })),
        describeOutcomes(outcomes),
      );
      if (!outcomes.every(({ result }) => succeeded(result))) process.exitCode = EXIT_FAILED;
    });
}

async function findImage(client: FleetClient, source: string): Promise<FirmwareImage> {
  const library = existsSync(source) ? [] : await client.call('updates.library', {});
  const [image, ...others] = library.filter(
    ({ version, sha256 }) =>
      version === source || (source.length >= MIN_DIGEST_PREFIX && sha256.startsWith(source)),
  );
  if (others.length > 0) {
    throw new FleetError(
      'usage',
      `Several images in the library are ${source}. Give the digest that \`mimifleet firmware\` lists.`,
    );
  }
  return image ?? client.call('updates.addImage', { data: await readUpload(source) });
}

/** Gives the outcomes in the order of `boards`. */
export async function updateBoards(
  client: FleetClient,
  image: FirmwareImage,
  boards: Board[],
  show: (line: string) => void,
): Promise<Outcome[]> {
  const stopShowing = showPhases(client, boards, show);
  const outcomes: Promise<Outcome>[] = [];
  // Only a board that really takes the image says anything about it: not one that is away, or has it already.
  let first: Outcome | undefined;
  for (const board of boards) {
    if (board.status !== 'online') {
      outcomes.push(Promise.resolve({ board, result: 'failed', detail: `The board is ${board.status}.` }));
    } else if (first && first.result !== 'updated') {
      const detail = `Left untouched, as ${first.board.name} did not take the update.`;
      outcomes.push(Promise.resolve({ board, result: 'halted', detail }));
    } else {
      const running = updateBoard(client, image, board);
      outcomes.push(running);
      if (!first && (await running).result !== 'skipped') first = await running;
    }
  }
  return Promise.all(outcomes).finally(stopShowing);
}

async function updateBoard(client: FleetClient, { sha256 }: FirmwareImage, board: Board): Promise<Outcome> {
  try {
    const record = await client.call('updates.run', { boardId: board.id, sha256 });
    const { result, reason, fromVersion, toVersion, sentBytes } = record;
    if (result === 'skipped') return { board, result, detail: `already runs ${toVersion}` };
    const done = `${fromVersion ?? '?'} -> ${toVersion}, ${formatSize(sentBytes)} sent`;
    return { board, result, detail: result === 'updated' ? done : (reason ?? '') };
  } catch (error) {
    return { board, result: 'failed', detail: toErrorData(error).message };
  }
}

function showPhases(client: FleetClient, boards: Board[], show: (line: string) => void): () => void {
  const phases = new Map(boards.map(({ id }) => [id, '']));
  return client.on('fleet.changed', (change) => {
    for (const { id, name, update } of change.boards) {
      if (!update || !phases.has(id)) continue;
      const quarters = Math.floor((4 * update.doneBytes) / update.totalBytes);
      const phase = update.phase === 'sending' && quarters > 0 ? `sending, ${quarters * 25}%` : update.phase;
      if (phases.get(id) !== phase) show(`${name}: ${phase}`);
      phases.set(id, phase);
    }
  });
}

export function describeOutcomes(outcomes: Outcome[]): string[] {
  return table(outcomes.map(({ board, result, detail }) => [board.name, result, detail]));
}

function succeeded(result: Outcome['result']): boolean {
  return result === 'updated' || result === 'skipped';
}
