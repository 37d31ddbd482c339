import type { Vitals } from '../../api/vitals.ts';
import type { ShownBoard } from './board-state.ts';
import type { Column } from './columns.ts';

export interface Sorting {
  column: Column;
  descending: boolean;
}

/** Numeric, so that "desk 2" precedes "desk 10", and 1.9.0 precedes 1.10.0. */
const collator = new Intl.Collator(undefined, { numeric: true });

export const byName = (a: ShownBoard, b: ShownBoard): number => collator.compare(a.name, b.name);

const URGENCY = { 'not-responding': 0, unpaired: 1, offline: 2, unknown: 3, online: 6 };

function urgency(board: ShownBoard, hasAlert: boolean): number {
  if (board.status === 'online' && (hasAlert || board.problem || board.inboxSize > 0)) return 4;
  return board.update ? 5 : URGENCY[board.status];
}

const COMPARE: Record<
  Exclude<Column, 'heap' | 'signal' | 'status'>,
  (a: ShownBoard, b: ShownBoard) => number
> = {
  name: byName,
  version: (a, b) => collator.compare(a.version ?? '', b.version ?? ''),
  address: (a, b) => collator.compare(a.address ?? '', b.address ?? ''),
  id: (a, b) => Number.parseInt(a.id, 16) - Number.parseInt(b.id, 16),
  activity: (a, b) => (b.bootedAt ?? b.lastSeen ?? 0) - (a.bootedAt ?? a.lastSeen ?? 0),
};

export function sortBoards(
  boards: ShownBoard[],
  { column, descending }: Sorting,
  vitalsOf: (id: string) => Vitals | undefined,
  hasAlert: (id: string) => boolean,
): ShownBoard[] {
  const sign = descending ? -1 : 1;
  // A board with no figure comes last, either way.
  const figure = (board: ShownBoard): number =>
    column === 'status'
      ? urgency(board, hasAlert(board.id))
      : (vitalsOf(board.id)?.[column === 'heap' ? 'freeKb' : 'rssi'] ?? sign * Number.MAX_SAFE_INTEGER);
  const compare =
    column === 'heap' || column === 'signal' || column === 'status'
      ? (a: ShownBoard, b: ShownBoard) => figure(a) - figure(b)
      : COMPARE[column];
  return boards.toSorted((a, b) => sign * compare(a, b) || byName(a, b) || COMPARE.id(a, b));
}

/** Each tag, in order, with the number of boards that have it. */
export function countTags(boards: ShownBoard[]): [tag: string, count: number][] {
  const counts = new Map<string, number>();
  for (const { tags } of boards) for (const tag of tags) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  return [...counts].sort(([a], [b]) => collator.compare(a, b));
}

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

const wordsOf = (filter: string): string[] => fold(filter).match(/\S+/g) ?? [];

export function holdsWords(text: string, filter: string): boolean {
  return wordsOf(filter).every((word) => fold(text).includes(word));
}

/** The boards that hold every word of the filter. `tag:NAME` takes a whole tag, and an id may be typed as a MAC. */
export function filterBoards(
  boards: ShownBoard[],
  filter: string,
  labelsOf: (board: ShownBoard) => string,
): ShownBoard[] {
  const words = wordsOf(filter);
  if (words.length === 0) return boards;
  return boards.filter((board) => {
    const text = fold(
      [board.name, board.id, board.version, board.address, ...board.tags, labelsOf(board)].join(' '),
    );
    return words.every(
      (word) =>
        text.includes(word) || board.tags.some((tag) => word === fold(`tag:${tag}`)) || isMacOf(board, word),
    );
  });
}

function isMacOf(board: ShownBoard, word: string): boolean {
  return /^[0-9a-f]{2}[:-]/.test(word) && board.id.includes(word.replace(/[:-]/g, ''));
}
