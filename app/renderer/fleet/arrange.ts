import type { ShownBoard } from './board-state.ts';

export const COLUMNS = ['name', 'status', 'version', 'address', 'id', 'activity'] as const;
export type Column = (typeof COLUMNS)[number];

export interface Sorting {
  column: Column;
  descending: boolean;
}

/** Numeric, so that "desk 2" precedes "desk 10", and 1.9.0 precedes 1.10.0. */
const collator = new Intl.Collator(undefined, { numeric: true });

const URGENCY = { 'not-responding': 0, unpaired: 1, offline: 2, unknown: 3, online: 6 };

function urgency(board: ShownBoard): number {
  if (board.status === 'online' && (board.problem || board.inboxSize > 0)) return 4;
  return board.update ? 5 : URGENCY[board.status];
}

const COMPARE: Record<Column, (a: ShownBoard, b: ShownBoard) => number> = {
  name: (a, b) => collator.compare(a.name, b.name),
  status: (a, b) => urgency(a) - urgency(b),
  version: (a, b) => collator.compare(a.version ?? '', b.version ?? ''),
  address: (a, b) => collator.compare(a.address ?? '', b.address ?? ''),
  id: (a, b) => Number.parseInt(a.id, 16) - Number.parseInt(b.id, 16),
  activity: (a, b) => (b.bootedAt ?? b.lastSeen ?? 0) - (a.bootedAt ?? a.lastSeen ?? 0),
};

export function sortBoards(boards: ShownBoard[], { column, descending }: Sorting): ShownBoard[] {
  const sign = descending ? -1 : 1;
  return boards.toSorted((a, b) => sign * COMPARE[column](a, b) || COMPARE.name(a, b) || COMPARE.id(a, b));
}

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

/** The boards that hold every word of the filter. An id also matches when it is typed as a MAC address. */
export function filterBoards(
  boards: ShownBoard[],
  filter: string,
  labelsOf: (board: ShownBoard) => string,
): ShownBoard[] {
  const words = fold(filter).match(/\S+/g);
  if (!words) return boards;
  return boards.filter((board) => {
    const text = fold([board.name, board.id, board.version, board.address, labelsOf(board)].join(' '));
    return words.every((word) => text.includes(word) || isMacOf(board, word));
  });
}

function isMacOf(board: ShownBoard, word: string): boolean {
  return /^[0-9a-f]{2}[:-]/.test(word) && board.id.includes(word.replace(/[:-]/g, ''));
}
