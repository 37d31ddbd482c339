import type { Database } from 'better-sqlite3';
import type { FirmwareImage, UpdateRecord } from '../../api/records.ts';

export interface StoredUpdate extends Omit<UpdateRecord, 'result'> {
  id: string;
  boardId: string;
  sha256: string;
  /** Null while it is under way. */
  result: UpdateRecord['result'] | null;
  /** The boot that was sent the image, until a later boot shows what became of it. */
  openBootId: string | null;
}

export interface UpdateQueries {
  images(): FirmwareImage[];
  addImage(image: FirmwareImage): void;
  save(update: StoredUpdate): void;
  open(): StoredUpdate[];
  history(boardId: string): UpdateRecord[];
}

export function updateQueries(db: Database): UpdateQueries {
  const selectImages = db.prepare<[], Omit<FirmwareImage, 'virtualOnly'> & { virtualOnly: number }>(`
    SELECT sha256, version, size, virtual_only AS virtualOnly, added_at AS addedAt
    FROM images ORDER BY added_at DESC`);
  const insertImage = db.prepare(
    'INSERT INTO images VALUES (@sha256, @version, @size, @virtualOnly, @addedAt) ON CONFLICT DO NOTHING',
  );
  const replace = db.prepare(`
    REPLACE INTO updates
    VALUES (@id, @boardId, @at, @sha256, @fromVersion, @toVersion, @sentBytes, @result, @reason, @openBootId)`);
  const record =
    'at, from_version AS fromVersion, to_version AS toVersion, result, reason, sent_bytes AS sentBytes';
  const selectOpen = db.prepare<[], StoredUpdate>(`
    SELECT id, board_id AS boardId, sha256, open_boot_id AS openBootId, ${record}
    FROM updates WHERE open_boot_id IS NOT NULL ORDER BY at`);
  const selectHistory = db.prepare<[string], UpdateRecord>(
    `SELECT ${record} FROM updates WHERE board_id = ? AND result IS NOT NULL ORDER BY at DESC`,
  );
  return {
    images: () => selectImages.all().map((row) => ({ ...row, virtualOnly: row.virtualOnly === 1 })),
    addImage: (image) => void insertImage.run({ ...image, virtualOnly: Number(image.virtualOnly) }),
    save: (update) => void replace.run(update),
    open: () => selectOpen.all(),
    history: (boardId) => selectHistory.all(boardId),
  };
}
