import type { Command } from 'commander';
import type { HeapReading } from '../../api/records.ts';
import { wholeNumber } from '../arguments.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { answer, connect } from '../session.ts';
import { formatSize, formatTime, MISSING, table } from '../text.ts';

const HISTORY_POINTS = 60;

export function addHeap(program: Command): void {
  const command = program
    .command('heap')
    .description("Show a board's free memory")
    .argument('<board>', BOARD_HELP)
    .option('--history <minutes>', 'show the stored samples of that time instead', wholeNumber(1, 525_600))
    .action(async (selector: string, { history: minutes }: { history?: number }) => {
      const client = await connect(command);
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

export function describeHeap(heap: HeapReading): string[] {
  const sizeIfKnown = (bytes: number | null): string => (bytes === null ? MISSING : formatSize(bytes));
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
