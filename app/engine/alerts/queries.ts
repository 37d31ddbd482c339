import type { Database } from 'better-sqlite3';
import type { Alert, AlertedBoard, AlertFigures, AlertKind } from '../../api/telemetry-records.ts';

export interface Trouble {
  boardId: string;
  kind: AlertKind;
  /** When it began. */
  at: number;
  figures: AlertFigures;
}

export interface AlertQueries {
  /** What has not ended. */
  troubles(): Trouble[];
  /** Adds each to the alert of its kind that was last joined after `joinSince`, or to a new one. Gives those alerts. */
  begin(troubles: Trouble[], now: number, joinSince: number): number[];
  revise(troubles: Trouble[]): void;
  end(troubles: Trouble[], now: number): void;
  list(): Alert[];
  dismiss(ids: number[]): void;
  /** The boards whose file system had less room than this at the last sync. */
  shortOfFlash(bytes: number): { boardId: string; freeBytes: number }[];
  removeBefore(at: number): void;
}

const MAX_LISTED = 200;
const OPEN = `board_id = @boardId AND ended_at IS NULL AND (SELECT kind FROM alerts WHERE id = alert_id) = @kind`;

export function alertQueries(db: Database): AlertQueries {
  const selectOpen = db.prepare<[], Omit<Trouble, 'figures'> & { figures: string }>(`
    SELECT board_id AS boardId, kind, b.at, figures FROM alerted_boards b JOIN alerts ON id = alert_id
    WHERE ended_at IS NULL`);
  const selectJoinable = db
    .prepare<[string, number, number], number>(
      'SELECT id FROM alerts WHERE kind = ? AND joined_at > ? AND joined_at <= ? AND NOT dismissed ORDER BY id DESC',
    )
    .pluck();
  const insertAlert = db.prepare('INSERT INTO alerts VALUES (NULL, ?, 0, 0)');
  const touchAlert = db.prepare('UPDATE alerts SET joined_at = ? WHERE id = ?');
  const insertBoard = db.prepare('REPLACE INTO alerted_boards VALUES (?, @boardId, @at, NULL, @figures)');
  const updateFigures = db.prepare(`UPDATE alerted_boards SET figures = @figures WHERE ${OPEN}`);
  const updateEnd = db.prepare(`UPDATE alerted_boards SET ended_at = ? WHERE ${OPEN}`);
  const selectAlerts = db.prepare<[], Omit<Alert, 'boards' | 'dismissed'> & { dismissed: number }>(`
    SELECT id, kind, dismissed, min(at) AS at, iif(count(ended_at) = count(*), max(ended_at), NULL) AS endedAt
    FROM alerts JOIN alerted_boards ON id = alert_id
    GROUP BY id ORDER BY endedAt IS NOT NULL, id DESC LIMIT ${MAX_LISTED}`);
  const selectBoards = db.prepare<[number], AlertedBoard & { figures: string }>(`
    SELECT board_id AS boardId, coalesce(name, board_id) AS name, at, ended_at AS endedAt, figures
    FROM alerted_boards LEFT JOIN boards ON boards.id = board_id WHERE alert_id = ?
    ORDER BY ended_at IS NOT NULL, name`);
  const updateDismissed = db.prepare('UPDATE alerts SET dismissed = 1 WHERE id = ?');
  const selectShort = db.prepare<[number], { boardId: string; freeBytes: number }>(`
    SELECT board_id AS boardId, max(0, total_bytes - used_bytes) AS freeBytes FROM syncs
    WHERE total_bytes > 0 AND total_bytes - used_bytes < ?`);
  const removeOld = db.prepare(`
    DELETE FROM alerts WHERE NOT EXISTS
      (SELECT 1 FROM alerted_boards WHERE alert_id = id AND (ended_at IS NULL OR ended_at >= ?))`);
  const toRow = (trouble: Trouble): object => ({ ...trouble, figures: JSON.stringify(trouble.figures) });
  const parse = (figures: string): AlertFigures => JSON.parse(figures) as AlertFigures;

  return {
    troubles: () => selectOpen.all().map((row) => ({ ...row, figures: parse(row.figures) })),
    begin: (troubles, now, joinSince) =>
      troubles.map((trouble) => {
        const id =
          selectJoinable.get(trouble.kind, joinSince, now) ??
          Number(insertAlert.run(trouble.kind).lastInsertRowid);
        touchAlert.run(now, id);
        insertBoard.run(id, toRow(trouble));
        return id;
      }),
    revise: (troubles) => troubles.forEach((trouble) => updateFigures.run(toRow(trouble))),
    end: (troubles, now) => troubles.forEach((trouble) => updateEnd.run(now, toRow(trouble))),
    list: () =>
      selectAlerts.all().map((alert) => ({
        ...alert,
        dismissed: alert.dismissed === 1,
        boards: selectBoards.all(alert.id).map(({ figures, ...board }) => ({ ...board, ...parse(figures) })),
      })),
    dismiss: (ids) => ids.forEach((id) => updateDismissed.run(id)),
    shortOfFlash: (bytes) => selectShort.all(bytes),
    removeBefore: (at) => void removeOld.run(at),
  };
}
