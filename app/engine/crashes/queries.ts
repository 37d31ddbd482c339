import type { Database } from 'better-sqlite3';
import type { ResetReason } from '../../../firmware/protocol/records.ts';
import type { Crash, CrashGroup, LogEntry } from '../../api/telemetry-records.ts';

export interface Boot {
  boardId: string;
  bootId: string;
  at: number;
  reason: ResetReason;
  version: string;
  imageSha256: string;
  bundleHash: string | null;
  rolledBackSha256: string | null;
}

export interface StoredCrash extends Crash {
  signature: string;
  bundleHash: string | null;
  stack: string;
  lastLines: LogEntry[];
}

export interface CrashQueries {
  lastBoot(boardId: string): Boot | undefined;
  /** The boot, and the crash that led to it, once. */
  addBoot(boot: Boot, crash: Omit<StoredCrash, 'id'> | null): void;
  groups(boardIds?: string[]): CrashGroup[];
  list(signature: string, boardIds?: string[]): Crash[];
  get(id: number): StoredCrash | undefined;
  /** The boards that have crashed at least `times` in that span. */
  repeating(from: number, to: number, times: number): string[];
  removeBefore(at: number): void;
}

const MAX_LISTED = 200;
/** Of each board: one that crashes every few seconds would otherwise fill the disk. */
const MAX_KEPT = 1000;
const CRASH = 'id, board_id AS boardId, at, reason, summary, version';
const OF_BOARDS = '(@boards IS NULL OR board_id IN (SELECT value FROM json_each(@boards)))';

type GroupRow = Omit<CrashGroup, 'latest' | 'boardIds' | 'versions'> & {
  id: number;
  boardIds: string;
  versions: string;
};

export function crashQueries(db: Database): CrashQueries {
  const selectBoot = db.prepare<[string], Boot>(`
    SELECT board_id AS boardId, boot_id AS bootId, at, reason, version, image_sha256 AS imageSha256,
           bundle_hash AS bundleHash, rolled_back_sha256 AS rolledBackSha256
    FROM boots WHERE rowid = (SELECT max(rowid) FROM boots WHERE board_id = ?)`);
  const insertBoot = db.prepare(`
    INSERT OR IGNORE INTO boots
    VALUES (@boardId, @bootId, @at, @reason, @version, @imageSha256, @bundleHash, @rolledBackSha256, @updated)`);
  const insertCrash = db.prepare(`
    INSERT INTO crashes
    VALUES (NULL, @boardId, @at, @reason, @signature, @version, @bundleHash, @summary, @stack, @lastLines)`);
  const selectGroups = db.prepare<object, GroupRow>(`
    SELECT signature, max(id) AS id, count(*) AS count, min(at) AS firstAt,
           json_group_array(DISTINCT board_id) AS boardIds,
           json_group_array(DISTINCT version) FILTER (WHERE version <> '') AS versions
    FROM crashes WHERE ${OF_BOARDS} GROUP BY signature ORDER BY max(id) DESC LIMIT ${MAX_LISTED}`);
  const selectList = db.prepare<object, Crash>(
    `SELECT ${CRASH} FROM crashes WHERE signature = @signature AND ${OF_BOARDS} ORDER BY id DESC LIMIT ${MAX_LISTED}`,
  );
  const selectBrief = db.prepare<[number], Crash>(`SELECT ${CRASH} FROM crashes WHERE id = ?`);
  const selectWhole = db.prepare<[number], Omit<StoredCrash, 'lastLines'> & { lastLines: string }>(
    `SELECT ${CRASH}, signature, bundle_hash AS bundleHash, stack, last_lines AS lastLines FROM crashes WHERE id = ?`,
  );
  const selectRepeating = db
    .prepare<[number, number, number], string>(
      'SELECT board_id FROM crashes WHERE at BETWEEN ? AND ? GROUP BY 1 HAVING count(*) >= ?',
    )
    .pluck();
  // A board's latest boot stays however old, as it is what tells a new boot from a new link.
  const removeOld = Object.entries({ boots: 'AND place > 1', crashes: '' }).map(([table, unlessLatest]) =>
    db.prepare(`
      DELETE FROM ${table} WHERE rowid IN (
        SELECT row FROM (
          SELECT rowid AS row, at, row_number() OVER (PARTITION BY board_id ORDER BY rowid DESC) AS place FROM ${table})
        WHERE place > ${MAX_KEPT} OR at < ? ${unlessLatest})`),
  );
  const removeSurplus = db.prepare(`
    DELETE FROM crashes WHERE id IN (SELECT id FROM crashes WHERE board_id = ? ORDER BY id DESC LIMIT -1 OFFSET ${MAX_KEPT})`);
  const scope = (boardIds?: string[]): object => ({ boards: boardIds ? JSON.stringify(boardIds) : null });

  return {
    lastBoot: (boardId) => selectBoot.get(boardId),
    addBoot(boot, crash) {
      const last = selectBoot.get(boot.boardId) ?? boot;
      const updated = Number(last.imageSha256 !== boot.imageSha256 || last.version !== boot.version);
      const isNew = insertBoot.run({ ...boot, updated }).changes > 0;
      if (!isNew || !crash) return;
      insertCrash.run({ ...crash, lastLines: JSON.stringify(crash.lastLines) });
      removeSurplus.run(boot.boardId);
    },
    groups: (boardIds) =>
      selectGroups.all(scope(boardIds)).flatMap(({ id, ...row }) => {
        const latest = selectBrief.get(id);
        const [boards = [], versions = []] = [row.boardIds, row.versions].map(
          (json) => JSON.parse(json) as string[],
        );
        return latest ? [{ ...row, latest, boardIds: boards, versions }] : [];
      }),
    list: (signature, boardIds) => selectList.all({ signature, ...scope(boardIds) }),
    get(id) {
      const row = selectWhole.get(id);
      return row && { ...row, lastLines: JSON.parse(row.lastLines) as LogEntry[] };
    },
    repeating: (from, to, times) => selectRepeating.all(from, to, times),
    removeBefore: (at) => removeOld.forEach((statement) => statement.run(at)),
  };
}
