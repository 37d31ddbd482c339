import type { Database } from 'better-sqlite3';
import { FleetError } from '../../api/errors.ts';

/** Migration N is at index N - 1. A released one never changes. */
const MIGRATIONS = [
  `
  CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE boards (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    virtual INTEGER NOT NULL,
    version TEXT,
    image_sha256 TEXT,
    address TEXT,
    last_seen INTEGER,
    certificate TEXT,
    sealed_credential BLOB
  ) STRICT;

  -- Content is that of 'base', if any, followed by 'tail': an append stores only what is new.
  CREATE TABLE contents (sha256 TEXT PRIMARY KEY, base TEXT REFERENCES contents, tail BLOB NOT NULL) STRICT;
  -- A null hash records that the file was removed.
  CREATE TABLE file_versions (
    id INTEGER PRIMARY KEY,
    board_id TEXT NOT NULL REFERENCES boards,
    path TEXT NOT NULL,
    sha256 TEXT REFERENCES contents,
    size INTEGER NOT NULL,
    seen_at INTEGER NOT NULL,
    author TEXT NOT NULL
  ) STRICT;
  CREATE INDEX file_versions_by_path ON file_versions (board_id, path);
  CREATE TABLE files (
    board_id TEXT NOT NULL REFERENCES boards,
    path TEXT NOT NULL,
    version_id INTEGER NOT NULL REFERENCES file_versions,
    PRIMARY KEY (board_id, path)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE syncs (
    board_id TEXT PRIMARY KEY REFERENCES boards,
    at INTEGER NOT NULL,
    total_bytes INTEGER NOT NULL,
    used_bytes INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE turns (
    id TEXT PRIMARY KEY,
    board_id TEXT NOT NULL REFERENCES boards,
    at INTEGER NOT NULL,
    state TEXT NOT NULL,
    turn TEXT NOT NULL
  ) STRICT;
  CREATE INDEX turns_by_board ON turns (board_id, at);
  CREATE INDEX running_turns ON turns (board_id) WHERE state = 'running';

  CREATE TABLE logs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    board_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    level TEXT NOT NULL,
    tag TEXT NOT NULL,
    text TEXT NOT NULL,
    lost_before INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX logs_by_board ON logs (board_id);

  -- 'span_ms' is how long a row stands for once old samples have been thinned, and 0 before.
  CREATE TABLE heap_samples (
    board_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    span_ms INTEGER NOT NULL,
    internal_free INTEGER NOT NULL,
    internal_lowest INTEGER NOT NULL,
    internal_largest INTEGER NOT NULL,
    psram_free INTEGER NOT NULL,
    psram_lowest INTEGER NOT NULL,
    psram_largest INTEGER NOT NULL,
    PRIMARY KEY (board_id, at)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE heap_marks (
    board_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (board_id, at, kind)
  ) STRICT, WITHOUT ROWID;

  -- How far each of a board's two streams has been stored.
  CREATE TABLE cursors (
    board_id TEXT NOT NULL,
    stream TEXT NOT NULL,
    boot_id TEXT NOT NULL,
    seq INTEGER NOT NULL,
    PRIMARY KEY (board_id, stream)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE images (
    sha256 TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    size INTEGER NOT NULL,
    virtual_only INTEGER NOT NULL,
    added_at INTEGER NOT NULL
  ) STRICT;
  -- 'open_boot_id' is the boot that was sent the image, until a later boot shows what became of it.
  CREATE TABLE updates (
    id TEXT PRIMARY KEY,
    board_id TEXT NOT NULL REFERENCES boards,
    at INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    from_version TEXT,
    to_version TEXT NOT NULL,
    sent_bytes INTEGER NOT NULL,
    result TEXT,
    reason TEXT,
    open_boot_id TEXT
  ) STRICT;
  CREATE INDEX updates_by_board ON updates (board_id, at);
  `,
];

export function refuseNewerSchema(db: Database): void {
  if (schemaVersion(db) <= MIGRATIONS.length) return;
  throw new FleetError(
    'data-folder',
    `${db.name} was written by a newer Mimi Fleet. Update the app to open it; nothing was changed.`,
  );
}

export function migrate(db: Database): void {
  const present = schemaVersion(db);
  MIGRATIONS.slice(present).forEach((migration, index) => {
    db.transaction(() => {
      db.exec(migration);
      db.pragma(`user_version = ${present + index + 1}`);
    })();
  });
}

function schemaVersion(db: Database): number {
  return db.pragma('user_version', { simple: true }) as number;
}
