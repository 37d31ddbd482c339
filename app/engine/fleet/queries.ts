import type { Database } from 'better-sqlite3';
import type { BoardKind } from '../../api/records.ts';
import type { PortRef } from '../drivers/serial/ports.ts';
import { boardTables } from '../store/board-tables.ts';

export interface BoardRecord {
  id: string;
  name: string;
  tags: string[];
  kind: BoardKind;
  virtual: boolean;
  version: string | null;
  imageSha256: string | null;
  address: string | null;
  lastSeen: number | null;
  /** Both are null for a board that has no pairing, such as an imported one. */
  certificate: string | null;
  sealedCredential: Uint8Array | null;
  port: PortRef | null;
  /** When it left the fleet. */
  archivedAt: number | null;
}

type BoardRow = Omit<BoardRecord, 'virtual' | 'tags' | 'port'> & {
  virtual: number;
  tags: string;
  port: string;
};

export interface BoardQueries {
  all(): BoardRecord[];
  save(boards: BoardRecord[]): void;
  remove(id: string): void;
  /** Where both boards have a row for one thing, that of `into` stays. */
  merge(fromId: string, into: BoardRecord): void;
}

export function boardQueries(db: Database): BoardQueries {
  const select = db.prepare<[], BoardRow>(`
    SELECT id, name, tags, kind, virtual, version, image_sha256 AS imageSha256, address, last_seen AS lastSeen,
           certificate, sealed_credential AS sealedCredential, port, archived_at AS archivedAt
    FROM boards`);
  const upsert = db.prepare(`
    INSERT INTO boards
    VALUES (@id, @name, @tags, @kind, @virtual, @version, @imageSha256, @address, @lastSeen, @certificate, @sealedCredential, @port, @archivedAt)
    ON CONFLICT DO UPDATE SET
      (name, tags, kind, virtual, version, image_sha256, address, last_seen, certificate, sealed_credential, port, archived_at) =
      (@name, @tags, @kind, @virtual, @version, @imageSha256, @address, @lastSeen, @certificate, @sealedCredential, @port, @archivedAt)`);
  const save = (board: BoardRecord): unknown =>
    upsert.run({
      ...board,
      virtual: Number(board.virtual),
      tags: JSON.stringify(board.tags),
      port: JSON.stringify(board.port),
    });
  const remove = db.prepare('DELETE FROM boards WHERE id = ?');
  return {
    remove: (id) => void remove.run(id),
    merge(fromId, into) {
      save(into);
      db.pragma('defer_foreign_keys = ON');
      for (const table of boardTables(db)) {
        db.prepare(`UPDATE OR IGNORE "${table}" SET board_id = ? WHERE board_id = ?`).run(into.id, fromId);
        db.prepare(`DELETE FROM "${table}" WHERE board_id = ?`).run(fromId);
      }
      remove.run(fromId);
    },
    all: () =>
      select.all().map((row) => ({
        ...row,
        virtual: row.virtual === 1,
        tags: JSON.parse(row.tags) as string[],
        port: JSON.parse(row.port) as PortRef | null,
      })),
    save: (boards) => boards.forEach(save),
  };
}
