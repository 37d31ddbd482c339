import type { Board, BoardStatus } from '../../api/records.ts';

/** A board as the window shows it. Without the engine, nothing is known of its status. */
export type ShownBoard = Omit<Board, 'status'> & { status: BoardStatus | 'unknown' };

export function withoutEngine(board: Board): ShownBoard {
  return {
    ...board,
    status: 'unknown',
    capabilities: [],
    problem: null,
    update: null,
    bootedAt: null,
    lastSeen: null,
  };
}

export function hasNewCertificate(board: ShownBoard): boolean {
  return board.problem?.code === 'certificate-changed';
}

export function canPair(board: ShownBoard): boolean {
  return board.status === 'unpaired' || hasNewCertificate(board);
}

/** Found on the network and never paired here: all that "Pair all" takes in. */
export function isNew(board: ShownBoard): boolean {
  return !board.adopted && board.status === 'unpaired' && !hasNewCertificate(board);
}

/** The share of an update's bytes that is written, or null outside the phase that writes them. */
export function updatePercent({ update }: ShownBoard): number | null {
  if (update?.phase !== 'sending' || update.totalBytes === 0) return null;
  return Math.floor((update.doneBytes / update.totalBytes) * 100);
}
