import Sqlite, { type Database } from 'better-sqlite3';
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { migrate } from '../../app/engine/store/migrations.ts';
import { prepareQueries, type Queries } from '../../app/engine/store/queries.ts';
import { DATABASE_FILE } from '../../app/engine/store/database-files.ts';
import type { LogDelivery } from '../../app/engine/telemetry/log-queries.ts';
import { HEARTBEAT_MS } from '../../firmware/protocol/constants.ts';
import { madeUpLine } from './live-fleet.ts';

export const DAY_MS = 86_400_000;
export const RARE_WORD = 'checksum';
export const RARE_LINES = 5;
const RUN_LINES = 10;
const STEP_LINES = 100_000;

/** Opens a data folder's database for filling, through the engine's own queries and with no wait for the disk. */
export function fillDatabase(dataFolder: string, fill: (queries: Queries, db: Database) => void): void {
  const db = new Sqlite(join(dataFolder, DATABASE_FILE));
  db.pragma('cache_size = -200000');
  db.pragma('synchronous = OFF');
  migrate(db);
  db.transaction(fill)(prepareQueries(db), db);
  db.close();
}

/** Fills a data folder, and a text file with the same lines. Gives that file. */
export function writeHistory(
  dataFolder: string,
  boardIds: string[],
  lineCount: number,
  heapDays: number,
): string {
  const file = join(dataFolder, 'lines.txt');
  fillDatabase(dataFolder, (queries) => {
    writeLogs(queries, boardIds, lineCount, (runs) => {
      const text = runs.flatMap(({ cursor, lines }) =>
        lines.map(({ at, level, tag, text }) => `${at} ${cursor.boardId} ${level} ${tag}: ${text}\n`),
      );
      appendFileSync(file, text.join(''));
    });
    writeHeap(queries, boardIds[0] ?? '', Date.now(), heapDays);
  });
  return file;
}

/** A week of lines, which the boards write in turn. */
export function writeLogs(
  { logs }: Queries,
  boardIds: string[],
  lineCount: number,
  onWritten?: (runs: LogDelivery[]) => void,
): void {
  const now = Date.now();
  for (let first = 0; first < lineCount; first += STEP_LINES) {
    const runs = Array.from({ length: Math.min(STEP_LINES, lineCount) / RUN_LINES }, (_, run) => {
      const boardId = boardIds[run % boardIds.length] ?? '';
      const lines = Array.from({ length: RUN_LINES }, (_, offset) => {
        const n = first + run * RUN_LINES + offset;
        const [level, tag, usual] = madeUpLine(n);
        const text = n % (lineCount / RARE_LINES) === 7 ? `Bad ${RARE_WORD} in block ${n}` : usual;
        return { at: Math.round(now - 7 * DAY_MS * (1 - n / lineCount)), level, tag, text, lostBefore: 0 };
      });
      return { cursor: { boardId, stream: 'logs' as const, bootId: 'earlier', seq: 0 }, lines };
    });
    logs.add(runs);
    while (logs.index());
    onWritten?.(runs);
  }
}

/** A sample each heartbeat, thinned as the engine would have, and two crashes near the start. */
export function writeHeap({ heap, crashes }: Queries, boardId: string, now: number, days: number): void {
  const start = now - days * DAY_MS;
  const samples = Array.from({ length: (days * DAY_MS) / HEARTBEAT_MS }, (_, n) => ({
    at: start + n * HEARTBEAT_MS,
    ...{ internalFree: 130_000 - (n % 700) * 30, internalLowest: 90_000, internalLargest: 60_000 },
    ...{ psramFree: 6e6 - (n % 9000) * 90, psramLowest: 5e6, psramLargest: 4e6 },
  }));
  heap.add([{ cursor: { boardId, stream: 'heap', bootId: 'earlier', seq: 0 }, samples, marks: [] }]);
  heap.thin(boardId, now - DAY_MS / 4, 0);
  for (const day of [0, 1]) {
    const boot = { boardId, bootId: `day ${day}`, at: start + (day + 0.5) * DAY_MS, version: `0.0.${day}` };
    crashes.addBoot(
      { ...boot, reason: 'watchdog', imageSha256: '', bundleHash: null, rolledBackSha256: null },
      null,
    );
  }
}

/** Its quickest way to the same lines: a fixed string, case and all. */
export function ripgrep(word: string, file: string): number {
  try {
    return execFileSync('rg', ['--fixed-strings', word, file], { encoding: 'utf8' }).trim().split('\n')
      .length;
  } catch (cause) {
    throw new Error('This benchmark needs ripgrep (Debian: ripgrep).', { cause });
  }
}
