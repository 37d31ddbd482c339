import type { Database } from 'better-sqlite3';
import type { Build } from '../../api/build-folder.ts';
import type { FirmwareImage } from '../../api/records.ts';
import type { Hours, RolloutState } from '../../api/rollouts.ts';
import { OPEN_STEPS, type Step, type Target } from './target.ts';

const LISTED_ROLLOUTS = 50;

export interface RolloutRecord {
  id: number;
  version: string | null;
  state: RolloutState;
  reason: string | null;
  startedAt: number;
  startedBy: string | null;
  /** Null is the default. */
  watchSeconds: number | null;
  hours: Hours | null;
}

export interface StoredRollout {
  record: RolloutRecord;
  targets: Target[];
}

/** A rollout without its boards: how many stand at each step, and the latest wave among those. */
export interface RolloutTally {
  record: RolloutRecord;
  steps: { step: Step; count: number; wave: number | null }[];
}

export type BootParts = Omit<Build, 'app'> & { appOffset: number };

export interface UpdateQueries {
  images(): FirmwareImage[];
  addImage(image: Omit<FirmwareImage, 'hasBootloader'>, parts: BootParts | null): void;
  bootParts(sha256: string): BootParts | null;
  /** Gives the new rollout's id. */
  create(record: Omit<RolloutRecord, 'id'>, targets: Target[]): number;
  /** A failure and the halt that it causes are thus stored together. */
  save(record: RolloutRecord, changed: Target[]): void;
  get(id: number): StoredRollout | null;
  latest(): RolloutTally[];
  /** Those that have a board still to settle, oldest first. */
  open(): StoredRollout[];
  history(boardId: string): Target[];
}

/** For a database that is not the latest: the boards may have been given a later image since. Gives their count. */
export function pauseOpenRollouts(db: Database, reason: string): number {
  return db
    .prepare(
      `UPDATE rollouts SET state = 'paused', reason = ?
       WHERE state IN ('running', 'finished')
         AND id IN (SELECT rollout_id FROM rollout_targets WHERE step IN (SELECT value FROM json_each(?)))`,
    )
    .run(reason, JSON.stringify(OPEN_STEPS)).changes;
}

export function updateQueries(db: Database): UpdateQueries {
  type Flags = 'virtualOnly' | 'hasBootloader';
  const selectImages = db.prepare<[], Omit<FirmwareImage, Flags> & Record<Flags, number>>(`
    SELECT sha256, version, chip, size, virtual_only AS virtualOnly, added_at AS addedAt,
           boot_parts IS NOT NULL AS hasBootloader
    FROM images ORDER BY rowid DESC`);
  const insertImage = db.prepare(`
    INSERT INTO images VALUES (@sha256, @version, @chip, @size, @virtualOnly, @addedAt, @parts)
    ON CONFLICT DO UPDATE SET boot_parts = coalesce(@parts, boot_parts)`);
  const selectParts = db
    .prepare<[string], string | null>('SELECT boot_parts FROM images WHERE sha256 = ?')
    .pluck();

  const insertRollout = db.prepare(
    'INSERT INTO rollouts VALUES (NULL, @version, @state, @reason, @startedAt, @startedBy, @watchSeconds, @hours)',
  );
  const updateRollout = db.prepare('UPDATE rollouts SET state = ?, reason = ? WHERE id = ?');
  const insertTarget = db.prepare(
    'INSERT INTO rollout_targets (target, rollout_id, board_id) VALUES (?, ?, ?)',
  );
  const updateTarget = db.prepare(
    'UPDATE rollout_targets SET target = ? WHERE rollout_id = ? AND board_id = ?',
  );
  const selectRollout = db.prepare<[number], Omit<RolloutRecord, 'hours'> & { hours: string }>(`
    SELECT id, version, state, reason, started_at AS startedAt, started_by AS startedBy,
           watch_seconds AS watchSeconds, hours
    FROM rollouts WHERE id = ?`);
  const selectTargets = (where: string): ((key: number | string) => Target[]) => {
    const select = db.prepare<[number | string], string>(`SELECT target FROM rollout_targets WHERE ${where}`);
    return (key) =>
      select
        .pluck()
        .all(key)
        .map((json) => JSON.parse(json) as Target);
  };
  const targetsOf = selectTargets('rollout_id = ? ORDER BY rowid');
  const selectLatest = db
    .prepare<[], number>(`SELECT id FROM rollouts ORDER BY id DESC LIMIT ${LISTED_ROLLOUTS}`)
    .pluck();
  const selectOpen = db
    .prepare<[string], number>(
      `
    SELECT DISTINCT rollout_id FROM rollout_targets WHERE step IN (SELECT value FROM json_each(?)) ORDER BY 1`,
    )
    .pluck();

  const selectSteps = db.prepare<[number], RolloutTally['steps'][number]>(
    `SELECT step, count(*) AS count, max(target ->> 'wave') AS wave FROM rollout_targets WHERE rollout_id = ? GROUP BY step`,
  );

  function recordOf(id: number): RolloutRecord | undefined {
    const row = selectRollout.get(id);
    return row && { ...row, hours: JSON.parse(row.hours) as Hours | null };
  }

  function get(id: number): StoredRollout | null {
    const record = recordOf(id);
    return record ? { record, targets: targetsOf(id) } : null;
  }

  return {
    images: () =>
      selectImages.all().map((row) => ({
        ...row,
        virtualOnly: row.virtualOnly === 1,
        hasBootloader: row.hasBootloader === 1,
      })),
    addImage: (image, parts) =>
      void insertImage.run({
        ...image,
        virtualOnly: Number(image.virtualOnly),
        parts: parts && JSON.stringify(parts),
      }),
    bootParts: (sha256) => JSON.parse(selectParts.get(sha256) ?? 'null') as BootParts | null,
    create(record, targets) {
      const id = Number(
        insertRollout.run({ ...record, hours: JSON.stringify(record.hours) }).lastInsertRowid,
      );
      for (const target of targets) insertTarget.run(JSON.stringify(target), id, target.boardId);
      return id;
    },
    save({ id, state, reason }, changed) {
      updateRollout.run(state, reason, id);
      for (const target of changed) updateTarget.run(JSON.stringify(target), id, target.boardId);
    },
    get,
    latest: () =>
      selectLatest
        .all()
        .flatMap((id) => recordOf(id) ?? [])
        .map((record) => ({ record, steps: selectSteps.all(record.id) })),
    open: () => selectOpen.all(JSON.stringify(OPEN_STEPS)).flatMap((id) => get(id) ?? []),
    history: selectTargets('board_id = ? ORDER BY rollout_id DESC'),
  };
}
