import type { Database } from 'better-sqlite3';
import { blankRecord } from '../../../app/engine/fleet/record.ts';
import type { FileData } from '../../../app/engine/memory/history-queries.ts';
import type { Queries } from '../../../app/engine/store/queries.ts';
import { newTarget } from '../../../app/engine/updates/target.ts';
import { DAY_MS, fillDatabase, writeHeap, writeLogs } from '../log-history.ts';
import { MEMORY_PATH, MEMORY_VERSIONS, memoryAt } from './files.ts';

export const ROLLOUTS = 20;
const LINES_EACH = 500;
const CRASHES_EACH = 5;
const CRASH_CAUSES = 12;
const OUTAGES = 20;

/** Stores the boards' past. They are in the archive, so that adopting them brings it back. */
export function writePast(dataFolder: string, boardIds: string[], files: FileData[]): void {
  const now = Date.now();
  fillDatabase(dataFolder, (queries, db) => {
    queries.boards.save(boardIds.map((id) => ({ ...blankRecord(id), archivedAt: now })));
    for (const boardId of boardIds) writeFiles(queries, boardId, files, now);
    writeLogs(queries, boardIds, LINES_EACH * boardIds.length);
    writeSamples(queries, db, boardIds, now);
    writeCrashes(queries, boardIds, now);
    writeOutages(queries, boardIds, now);
    writeRollouts(queries, boardIds, now);
  });
}

function writeFiles(queries: Queries, boardId: string, files: FileData[], now: number): void {
  for (let version = 1; version < MEMORY_VERSIONS; version++) {
    const file = { path: MEMORY_PATH, data: Buffer.from(memoryAt(version)) };
    queries.files.record(boardId, [file], 'agent', now - (MEMORY_VERSIONS - version) * DAY_MS);
  }
  queries.files.record(boardId, files, 'agent', now);
}

/** A day of the first board's samples, copied to the others, which is many times quicker than making theirs. */
function writeSamples(queries: Queries, db: Database, boardIds: string[], now: number): void {
  const [first = '', ...others] = boardIds.toSorted();
  writeHeap(queries, first, now, 1);
  db.exec('CREATE TEMP TABLE day AS SELECT * FROM heap_samples; ALTER TABLE day DROP COLUMN board_id');
  const copy = db.prepare('INSERT INTO heap_samples SELECT ?, * FROM day');
  for (const boardId of others) copy.run(boardId);
}

function writeCrashes({ crashes }: Queries, boardIds: string[], now: number): void {
  for (let n = 0; n < CRASHES_EACH * boardIds.length; n++) {
    const boardId = boardIds[n % boardIds.length] ?? '';
    const at = now - (CRASHES_EACH + 1 - Math.floor(n / boardIds.length)) * DAY_MS;
    const both = { boardId, at, reason: 'crash' as const, version: '0.9.0', bundleHash: null };
    const summary = `TypeError: cannot read field ${n % CRASH_CAUSES} of undefined`;
    const line = { boardId, at, level: 'E' as const, tag: 'agent', text: summary, lostBefore: 0 };
    crashes.addBoot(
      { ...both, bootId: `crash ${n}`, imageSha256: '', rolledBackSha256: null },
      {
        ...both,
        signature: `cause${n % CRASH_CAUSES}`,
        summary,
        stack: '    at turn (bundle.js:1:4821)\n'.repeat(6),
        lastLines: Array.from({ length: 20 }, (_, id) => ({ ...line, id })),
      },
    );
  }
}

/** Each took in a tenth of the fleet. */
function writeOutages({ alerts }: Queries, boardIds: string[], now: number): void {
  for (let outage = 0; outage < OUTAGES; outage++) {
    const at = now - (OUTAGES - outage) * DAY_MS;
    const troubles = boardIds
      .filter((_, index) => index % 10 === outage % Math.min(10, boardIds.length))
      .map((boardId) => ({ boardId, kind: 'offline' as const, at, figures: {} }));
    alerts.begin(troubles, at, at - 1);
    alerts.end(troubles, at + DAY_MS / 24);
  }
}

/** Each went to every board. */
function writeRollouts({ updates }: Queries, boardIds: string[], now: number): void {
  const image = (n: number) => ({ sha256: n.toString(16).padStart(64, '0'), version: `0.${n}.0` });
  for (let n = 1; n <= ROLLOUTS; n++) {
    const startedAt = now - (ROLLOUTS + 1 - n) * 7 * DAY_MS;
    const targets = boardIds.map((boardId, index) => ({
      ...newTarget(boardId, image(n), startedAt),
      ...{ step: 'updated' as const, from: image(n - 1), wave: index.toString(4).length, sentBytes: 58_000 },
    }));
    const { version } = image(n);
    const unset = { reason: null, startedBy: null, watchSeconds: null, hours: null };
    updates.create({ version, state: 'finished', startedAt, ...unset }, targets);
  }
}
