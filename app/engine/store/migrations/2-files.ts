export default `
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
`;
