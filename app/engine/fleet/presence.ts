import type { Board, BoardStatus } from '../../api/records.ts';
import type { Link } from '../drivers/link.ts';

/** Finds out whether a board is there, and keeps finding out. */
export interface Presence {
  readonly status: BoardStatus;
  readonly problem: Board['problem'];
  /** False until the first look has ended, while `status` means nothing. */
  readonly tried: boolean;
  /** Of a stranger: resolves as `tried` turns true. */
  readonly firstLook?: Promise<void>;
  /** Kept for a while after the board has gone silent. */
  readonly link: Link | undefined;
  /** Where the board may be, the likeliest first. */
  readonly addresses: string[];
  hint(address: string): void;
  /** Someone is waiting for this board, so a call that is queued goes out now. */
  hurry?(): void;
  /** Called twice a second. */
  tick(now: number): void;
  stop(): void;
}

/** A board has few addresses, and a stream of false hints must not grow the list. */
export const MAX_HINTS = 3;

export function withHint(hints: string[], address: string): string[] {
  return [address, ...hints.filter((other) => other !== address)].slice(0, MAX_HINTS);
}

export function jittered(ms: number): number {
  return ms * (0.7 + Math.random() * 0.3);
}
