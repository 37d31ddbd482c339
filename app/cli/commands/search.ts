import type { Command } from 'commander';
import type { SearchHit } from '../../api/memory-records.ts';
import { wholeNumber } from '../arguments.ts';
import { BOARDS_HELP, selectBoards } from '../boards.ts';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { formatTime, indent, oneLine } from '../text.ts';

export function addSearch(program: Command): void {
  const command = program
    .command('search')
    .summary("Search all boards' memory and chats")
    .description('Search what is stored of all boards. Every word must match; words in quotes, side by side.')
    .argument('<text...>', 'what to look for; put -- before text that starts with a dash')
    .option('--in <boards>', BOARDS_HELP)
    .option('--limit <count>', 'the most results to show', wholeNumber(1, 10_000), 50)
    .action(async (words: string[], options: { in?: string; limit: number }) => {
      const client = await connect(command);
      const chosen = options.in === undefined ? undefined : await selectBoards(client, options.in, 'known');
      const { hits, hasMore } = await client.call('search.query', {
        text: words.join(' '),
        boardIds: chosen?.map(({ id }) => id),
        limit: options.limit,
      });
      const names = new Map((await client.call('fleet.list', {})).map(({ id, name }) => [id, name]));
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
          oneLine(`${names.get(hit.boardId) ?? hit.boardId}  ${hit.path}  ${whenOf(hit)}`).trimEnd(),
          indent(oneLine(hit.snippet)),
        ]),
      );
      if (hits.length === 0) note('Nothing was found.');
      if (hasMore) note(`These are the first ${hits.length} results. --limit shows more.`);
    });
}

function whenOf({ kind, version, at }: SearchHit): string {
  if (kind === 'former') return `no longer there; see version ${version ?? ''}`;
  return at === null ? '' : formatTime(at);
}
