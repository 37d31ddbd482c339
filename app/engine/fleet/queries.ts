import type { Database } from 'better-sqlite3';
import type { BoardKind } from '../../api/records.ts';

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
}

export interface BoardQueries {
  all(): BoardRecord[];
  save(boards: BoardRecord[]): void;
}

export function boardQueries(db: Database): BoardQueries {
  const select = db.prepare<[], Omit<BoardRecord, 'virtual' | 'tags'> & { virtual: number; tags: string }>(`
    SELECT id, name, tags, kind, virtual, version, image_sha256 AS imageSha256, address, last_seen AS lastSeen,
           certificate, sealed_credential AS sealedCredential
    FROM boards`);
  const upsert = db.prepare(`
    INSERT INTO boards
    VALUES (@id, @name, @tags, @kind, @virtual, @version, @imageSha256, @address, @lastSeen, @certificate, @sealedCredential)
    ON CONFLICT DO UPDATE SET
      (name, tags, kind, virtual, version, image_sha256, address, last_seen, certificate, sealed_credential) =
      (@name, @tags, @kind, @virtual, @version, @imageSha256, @address, @lastSeen, @certificate, @sealedCredential)`);
  return {
    all: () =>
      select
        .all()
        .map((row) => ({ ...row, virtual: row.virtual === 1, tags: JSON.parse(row.tags) as string[] })),
    save: (boards) =>
      boards.forEach((board) =>
        upsert.run({ ...board, virtual: Number(board.virtual), tags: JSON.stringify(board.tags) }),
      ),
  };
}
