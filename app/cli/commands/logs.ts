import { type Command, InvalidArgumentError, Option } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import type { Params } from '../../api/methods.ts';
import type { Board } from '../../api/records.ts';
import type { LogEntry, LogLevel } from '../../api/telemetry-records.ts';
import { wholeNumber } from '../arguments.ts';
import { BOARDS_HELP, selectBoards } from '../boards.ts';
import { note, printAll } from '../output.ts';
import { answer, connect, globalsOf, untilStopped } from '../session.ts';
import { counted, formatTime, oneLine, table } from '../text.ts';
import { parseInterval, parseSpan } from '../time.ts';

const MAX_LINES = 100_000;
const TIME_HELP = 'a time like "2026-03-18 14:05", or one like 30m or 2h ago';
const LEVELS = { error: 'E', warning: 'W', info: 'I', debug: 'D' } satisfies Record<string, LogLevel>;

interface LogOptions {
  follow?: true;
  search?: string;
  level?: keyof typeof LEVELS;
  tag?: string;
  since?: number;
  until?: number;
  last: number;
}

export function addLogs(program: Command): void {
  const command = program
    .command('logs')
    .description('Show what boards have logged, also while they are off')
    .argument('<boards>', BOARDS_HELP)
    .option('--follow', 'go on showing new lines until stopped')
    .option('--search <text>', 'only lines that hold this text')
    .addOption(
      new Option('--level <level>', 'only lines of this level or worse').choices(Object.keys(LEVELS)),
    )
    .option('--tag <tag>', 'only lines with this tag')
    .option('--since <time>', `only lines from then on: ${TIME_HELP}`, (text) => parseMoment(text, 'first'))
    .option('--until <time>', 'only lines up to then', (text) => parseMoment(text, 'last'))
    .option('--last <count>', 'how many stored lines to show', wholeNumber(1, MAX_LINES), 1000)
    .action(async (selector: string, options: LogOptions) => {
      const client = await connect(command);
      const boards = await selectBoards(client, selector, 'tried');
      for (const { name, status } of boards) {
        if (status !== 'online') note(`${name} is ${status}; its newest lines may be missing.`);
      }
      const query = {
        boardIds: boards.map(({ id }) => id),
        search: options.search,
        level: options.level && LEVELS[options.level],
        tag: options.tag,
        from: options.since,
        to: options.until,
        limit: options.last,
      };
      const describe = logDescriber(boards);
      if (options.follow) {
        const format = globalsOf(command).json ? (entry: LogEntry) => JSON.stringify(entry) : describe;
        return Promise.race([
          untilStopped(),
          follow(client, query, (entries) => printAll(entries.map(format))),
        ]);
      }
      const entries = await client.call('logs.query', query);
      answer(command, entries, entries.map(describe));
      if (entries.length === 0) note('No stored line matches.');
      if (entries.length === options.last)
        note(`These are the last ${counted(options.last, 'line')}. --last shows more.`);
    });
}

function parseMoment(text: string, edge: 'first' | 'last'): number {
  if (!/^\s*\d/.test(text)) throw new InvalidArgumentError(`It must be ${TIME_HELP}.`);
  return text.includes('-') ? parseSpan(text)[edge] : Date.now() - parseInterval(text) * 1000;
}

/** Events only say when to ask again, so the engine does all filtering and no line is missed or doubled. */
async function follow(
  client: FleetClient,
  query: Params<'logs.query'>,
  show: (entries: LogEntry[]) => void,
): Promise<never> {
  let changed = Promise.withResolvers<undefined>();
  // The query that this sets off reports the loss.
  client.onClose(() => changed.resolve(undefined));
  client.on('logs.added', () => changed.resolve(undefined));
  await client.call('app.watch', { boardIds: query.boardIds ?? [] });
  for (let next = query; ; changed = Promise.withResolvers()) {
    const [newest] = await client.call('logs.query', { limit: 1 });
    const entries = await client.call('logs.query', next);
    show(entries);
    next = { ...query, afterId: Math.max(newest?.id ?? 0, entries.at(-1)?.id ?? 0), limit: MAX_LINES };
    await changed.promise;
  }
}

export function logDescriber(boards: Board[]): (entry: LogEntry) => string {
  // The second column keeps the padding, which is the same on every line however long they are followed.
  const labels = table(boards.map(({ name }) => [name, '|']));
  const prefixes = new Map(
    boards.map(({ id }, index) => [id, boards.length > 1 ? `${labels[index] ?? ''} ` : '']),
  );
  return ({ boardId, at, level, tag, text, lostBefore }) => {
    const prefix = prefixes.get(boardId) ?? '';
    const gap = lostBefore > 0 ? `${prefix}[${counted(lostBefore, 'line')} lost]\n` : '';
    return `${gap}${prefix}${formatTime(at)}  ${level}  ${oneLine(tag ? `${tag}: ${text}` : text)}`;
  };
}
