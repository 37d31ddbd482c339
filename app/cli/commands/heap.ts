import { type Command, Option } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import { FleetError } from '../../api/errors.ts';
import { type Line, type Span, toLines } from '../../api/heap-comparison.ts';
import type { HeapReading } from '../../api/telemetry-records.ts';
import { wholeNumber } from '../arguments.ts';
import { BOARD_HELP, selectBoard, selectBoards } from '../boards.ts';
import { printBytes } from '../output.ts';
import { answer, connect, globalsOf } from '../session.ts';
import { formatSize, formatTime, MISSING, table } from '../text.ts';

const HISTORY_POINTS = 60;
const USUAL_MINUTES = 1440;

interface HeapOptions {
  history?: number;
  csv?: true;
  compare?: 'board' | 'version';
}

export function addHeap(program: Command): void {
  const command = program
    .command('heap')
    .description("Show a board's free memory")
    .argument('<board>', `${BOARD_HELP}; several with --csv or --compare`)
    .option('--history <minutes>', 'show the stored samples of that time instead', wholeNumber(1, 525_600))
    .option('--csv', 'print every stored sample as CSV')
    .addOption(
      new Option('--compare <by>', 'set boards or versions side by side')
        .choices(['board', 'version'])
        .conflicts('csv'),
    )
    .action(async (selector: string, { history: minutes, csv, compare }: HeapOptions) => {
      if (csv && globalsOf(command).json) throw new FleetError('usage', 'Choose either --csv or --json.');
      const client = await connect(command);
      if (csv ?? compare) {
        const boards = await selectBoards(client, selector, 'tried');
        const to = Date.now();
        const from = to - (minutes ?? USUAL_MINUTES) * 60_000;
        if (compare) return compareHeap(command, client, toLines(boards, compare), [from, to], compare);
        return printBytes(
          Buffer.from(await client.call('heap.export', { boardIds: boards.map(({ id }) => id), from, to })),
        );
      }
      const { id: boardId } = await selectBoard(client, selector, minutes ? 'tried' : 'online');
      if (!minutes) {
        const reading = await client.call('heap.read', { boardId });
        return answer(command, reading, describeHeap(reading));
      }
      const to = Date.now();
      const history = await client.call('heap.history', {
        boardId,
        from: to - minutes * 60_000,
        to,
        maxPoints: HISTORY_POINTS,
      });
      const rows = history.points.map((point) => [
        formatTime(point.at),
        ...[point.internalFree, point.psramFree].map(formatSize),
      ]);
      answer(command, history, table([['TIME', 'INTERNAL', 'PSRAM'], ...rows], [1, 2]));
    });
}

async function compareHeap(
  command: Command,
  client: FleetClient,
  lines: Line[],
  [from, to]: Span,
  by: string,
): Promise<void> {
  const compared = await Promise.all(
    lines.map(async ({ label, boardIds }) => {
      const line = await client.call('heap.compare', { boardIds, from, to, sinceUpdate: by === 'version' });
      const summary = (region: 'internal' | 'psram'): Record<string, number | null> => {
        const values = line[region].filter((bytes) => bytes !== null);
        return {
          first: values[0] ?? null,
          last: values.at(-1) ?? null,
          lowest: values.length > 0 ? Math.min(...values) : null,
        };
      };
      return { label, boardIds, internal: summary('internal'), psram: summary('psram') };
    }),
  );
  const rows = compared.map(({ label, internal, psram }) => [
    label || MISSING,
    ...[internal, psram].flatMap((figures) => Object.values(figures).map(sizeIfKnown)),
  ]);
  const header = [by.toUpperCase(), 'INTERNAL FIRST', 'LAST', 'LOWEST', 'PSRAM FIRST', 'LAST', 'LOWEST'];
  answer(command, compared, table([header, ...rows], [1, 2, 3, 4, 5, 6]));
}

const sizeIfKnown = (bytes: number | null): string => (bytes === null ? MISSING : formatSize(bytes));

export function describeHeap(heap: HeapReading): string[] {
  return table(
    [
      ['', 'FREE', 'LOWEST', 'LARGEST BLOCK'],
      ['Internal', ...[heap.internalFree, heap.internalLowest, heap.internalLargest].map(sizeIfKnown)],
      ['PSRAM', ...[heap.psramFree, heap.psramLowest, heap.psramLargest].map(sizeIfKnown)],
      ['Total', formatSize(heap.totalFree)],
    ],
    [1, 2, 3],
  );
}
