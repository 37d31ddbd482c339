import { BoardError } from '../../protocol/errors.ts';
import type { Board } from '../board/board.ts';
import { unlessDamaged } from '../board/damaged-file.ts';
import { readTail } from './history.ts';
import { listSessions } from './sessions.ts';

/** As much as a turn ever reads. */
const KEPT_BYTES = 64 * 1024;
const TRIM_AT_BYTES = 256 * 1024;
/** SPIFFS stalls and fails from about 75%. */
const MOST_USED = 0.7;

/** Drops the start of a long history, if the app holds all that would go. */
export function trimSynced(board: Board, path: string): void {
  const size = board.files.size(path) ?? 0;
  if (size < TRIM_AT_BYTES || board.files.syncedBytes(path) < size - KEPT_BYTES) return;
  const tail = readTail(board, path, KEPT_BYTES);
  if (board.files.syncedBytes(path) >= size - tail.length) replace(board, path, tail);
}

/** Trims histories, synced and long ones first, until the flash is usable again. `busy` ones are spared. */
export function relieveFlash(board: Board, busy: string[]): void {
  const { files, inbox } = board;
  const isCrowded = (): boolean => {
    const { usedBytes, totalBytes } = files.usage();
    return usedBytes > totalBytes * MOST_USED;
  };
  if (!isCrowded()) return;
  const candidates = listSessions(board)
    .map(({ path }) => ({ path, size: files.size(path) ?? 0, synced: files.syncedBytes(path) }))
    .filter(({ path, size }) => size >= 2 * KEPT_BYTES && !busy.includes(path))
    .sort((a, b) => b.synced - a.synced || b.size - a.size);
  for (const { path, size, synced } of candidates) {
    const tail = unlessDamaged(() => readTail(board, path, KEPT_BYTES));
    if (!tail) continue;
    if (!replace(board, path, tail)) return;
    const lost = size - tail.length - synced;
    if (lost > 0) {
      inbox.notice(
        `The flash was over 70% full, so the start of ${path} was dropped. Up to ${Math.ceil(lost / 1024)} KB of it had not been synced.`,
      );
    }
    if (!isCrowded()) return;
  }
}

/** False if the flash cannot take the copy, in which case the file stays whole. */
function replace({ files, log }: Board, path: string, tail: Uint8Array): boolean {
  try {
    files.write(path, tail);
  } catch (error) {
    if (!(error instanceof BoardError)) throw error;
    log.warn('agent', `Could not trim ${path}: ${error.message}`);
    return false;
  }
  log.info('agent', `Trimmed ${path} to its last ${tail.length} bytes`);
  return true;
}
