import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import type { SearchHit } from '../../api/memory-records.ts';
import { wholeNumber } from '../arguments.ts';
import { awaitBoards, BOARDS_HELP, namesOf, selectBoards } from '../boards.ts';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { counted, formatTime, indent, oneLine } from '../text.ts';

export function addSearch(program: Command): void {
  const command = program
    .command('search')
    .summary("Search all boards' memory and chats")
    .description(
      'Search all boards, those that are off too. Every word must match; words in quotes, side by side.',
    )
    .argument('<text...>', 'what to look for; put -- before text that starts with a dash')
    .option('--in <boards>', BOARDS_HELP)
    .option('--stored', 'do not wait to sync first')
    .option('--limit <count>', 'the most results to show', wholeNumber(1, 10_000), 50)
    .action(async (words: string[], options: { in?: string; limit: number; stored?: true }) => {
      const client = await connect(command);
      const chosen = options.in === undefined ? undefined : await selectBoards(client, options.in, 'known');
      if (!options.stored) await syncReachable(client, options.in ?? 'all');
      noteIndexing(client);
      const { hits, hasMore } = await client.call('search.query', {
        text: words.join(' '),
        boardIds: chosen?.map(({ id }) => id),
        limit: options.limit,
      });
      const nameOf = namesOf(await client.call('fleet.list', {}));
      answer(
        command,
        hits.map(({ boardId, path, snippet, kind, version, at }) => ({
          id: boardId,
          path,
          snippet,
          kind,
          version,
          at,
        })),
        hits.flatMap((hit) => [
          oneLine(`${nameOf(hit.boardId)}  ${hit.path}  ${whenOf(hit)}`).trimEnd(),
          indent(oneLine(hit.snippet)),
        ]),
      );
      if (hits.length === 0) note('Nothing was found.');
      if (hasMore) note('There are more results. --limit shows them.');
    });
}

async function syncReachable(client: FleetClient, selector: string): Promise<void> {
  const boards = await awaitBoards(client, selector);
  const nameOf = namesOf(boards);
  const failures = await client.call('files.catchUp', { boardIds: boards.map(({ id }) => id) });
  for (const { boardId, problem } of failures) note(oneLine(`${nameOf(boardId)} did not sync. ${problem}`));
}

function noteIndexing(client: FleetClient): void {
  const stopListening = client.on('search.indexing', ({ waiting }) => {
    stopListening();
    note(`Waiting for the search index, which has ${counted(waiting, 'new text')} to take in…`);
  });
}

function whenOf({ kind, version, at }: SearchHit): string {
  if (kind === 'former') return `no longer there; see version ${version ?? ''}`;
  return at === null ? '' : formatTime(at);
}
