import type { Database } from 'better-sqlite3';
import { BLOCK_LINES, LINE_BYTES, type LogIndex } from './log-index.ts';

/** Small steps, so that other queries get their turn. */
const LINES_PER_STEP = 256 * BLOCK_LINES;
/** A little more goes than must, so that the lines are not all counted again at once. */
const KEPT_SHARE = 0.95;

/** Bytes by board, and the line after which to go on, or null at the end. */
interface Step {
  bytes: Map<string, number>;
  afterId: number | null;
}

export interface LogShares {
  /** Adds some lines to the count. */
  count(step: Step): Step;
  /** Removes some of the oldest lines of the boards that have bytes to lose. */
  shed(step: Step): Step;
}

export function logShares(db: Database, index: LogIndex): LogShares {
  const select = db.prepare<[number], { id: number; boardId: string; size: number }>(
    `SELECT id, board_id AS boardId, ${LINE_BYTES} AS size FROM logs WHERE id > ? ORDER BY id LIMIT ${LINES_PER_STEP}`,
  );
  return {
    count({ bytes: before, afterId }) {
      const bytes = new Map(before);
      const lines = select.all(afterId ?? 0);
      for (const { boardId, size } of lines) bytes.set(boardId, (bytes.get(boardId) ?? 0) + size);
      return { bytes, afterId: lines[LINES_PER_STEP - 1]?.id ?? null };
    },
    shed({ bytes: before, afterId }) {
      const bytes = new Map(before);
      const lines = select.all(afterId ?? 0);
      const going = lines.filter(({ boardId, size }) => {
        const left = bytes.get(boardId) ?? 0;
        if (left > size) bytes.set(boardId, left - size);
        else bytes.delete(boardId);
        return left > 0;
      });
      index.remove(going.map(({ id }) => id));
      return { bytes, afterId: bytes.size > 0 ? (lines[LINES_PER_STEP - 1]?.id ?? null) : null };
    },
  };
}

/** Brings the logs under `limit` at the cost of the boards that hold most, so that a flood pushes out only itself. */
export async function shareOutLogs(
  logs: { [Name in keyof LogShares]: (step: Step) => Step | Promise<Step> },
  limit: number,
): Promise<void> {
  const run = async (name: keyof LogShares, bytes: Step['bytes']): Promise<Step['bytes']> => {
    let step: Step = { bytes, afterId: 0 };
    while (step.afterId !== null) step = await logs[name](step);
    return step.bytes;
  };
  const held = [...(await run('count', new Map()))].sort(([, a], [, b]) => a - b);
  const excess = new Map<string, number>();
  let room = limit * KEPT_SHARE;
  held.forEach(([boardId, bytes], place) => {
    const kept = Math.min(bytes, room / (held.length - place));
    room -= kept;
    if (kept < bytes) excess.set(boardId, bytes - kept);
  });
  await run('shed', excess);
}
