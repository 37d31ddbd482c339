import { FleetError } from '../../api/errors.ts';
import type { Params } from '../../api/methods.ts';
import { csvFile, csvRows } from '../csv.ts';
import type { Services } from '../feature.ts';

/** A spreadsheet holds about a million rows. */
const MAX_ROWS = 500_000;
const HEADER = [
  ...['time', 'board', 'name', 'span_seconds'],
  ...['internal', 'psram'].flatMap((region) =>
    ['free', 'lowest', 'largest'].map((what) => `${region}_${what}`),
  ),
];

export async function exportHeap(
  { store, fleet }: Services,
  { boardIds, from, to }: Params<'heap.export'>,
): Promise<string> {
  let text = await csvRows([HEADER]);
  let count = 0;
  for (const boardId of boardIds) {
    const { name } = fleet.get(boardId).record;
    const samples = await store.heap.samples(boardId, from, to);
    count += samples.length;
    if (count > MAX_ROWS) {
      throw new FleetError(
        'usage',
        `That is over ${MAX_ROWS} samples. Choose fewer boards or a shorter time.`,
      );
    }
    const rows = samples.map((sample) => [
      ...[new Date(sample.at).toISOString(), boardId, name, sample.spanMs / 1000],
      // Stock firmware tells only what is free, and its other figures are stored as 0.
      ...[sample.internalFree, sample.internalLowest || null, sample.internalLargest || null],
      ...[sample.psramFree, sample.psramLowest || null, sample.psramLargest || null],
    ]);
    text += await csvRows(rows);
  }
  return csvFile(text);
}
