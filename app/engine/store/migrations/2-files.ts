export default `
-- A content is the first 'size' bytes of a stream, so that an append stores only what is new.
-- Boards share none, so that one board's can be erased.
CREATE TABLE contents (
  sha256 TEXT NOT NULL,
  board_id TEXT NOT NULL REFERENCES boards,
  stream INTEGER NOT NULL,
  size INTEGER NOT NULL,
  PRIMARY KEY (sha256, board_id)
) STRICT, WITHOUT ROWID;
CREATE TABLE pieces (
  board_id TEXT NOT NULL REFERENCES boards,
  stream INTEGER NOT NULL,
  start INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (stream, start)
) STRICT;

-- A null hash is a removal. An 'unsent' version was saved in the app, and has not been on the board.
CREATE TABLE file_versions (
  id INTEGER PRIMARY KEY,
  board_id TEXT NOT NULL REFERENCES boards,
  path TEXT NOT NULL,
  sha256 TEXT,
  size INTEGER NOT NULL,
  seen_at INTEGER NOT NULL,
  author TEXT NOT NULL,
  unsent INTEGER NOT NULL
) STRICT;
CREATE INDEX file_versions_by_path ON file_versions (board_id, path);
-- The board's latest version of each path that it has ever had.
CREATE TABLE files (
  board_id TEXT NOT NULL REFERENCES boards,
  path TEXT NOT NULL,
  version_id INTEGER NOT NULL,
  PRIMARY KEY (board_id, path)
) STRICT, WITHOUT ROWID;
-- An edit builds on the unsent versions from 'first_version_id' on, any of which may turn out to have arrived.
CREATE TABLE edits (
  board_id TEXT NOT NULL REFERENCES boards,
  path TEXT NOT NULL,
  version_id INTEGER NOT NULL,
  first_version_id INTEGER NOT NULL,
  base_sha256 TEXT,
  state TEXT NOT NULL,
  code TEXT,
  problem TEXT,
  PRIMARY KEY (board_id, path)
) STRICT, WITHOUT ROWID;
CREATE TABLE syncs (
  board_id TEXT PRIMARY KEY REFERENCES boards,
  at INTEGER NOT NULL,
  total_bytes INTEGER NOT NULL,
  used_bytes INTEGER NOT NULL,
  cursor TEXT
) STRICT;
-- As the board gives them, with each secret masked.
CREATE TABLE known_settings (board_id TEXT PRIMARY KEY REFERENCES boards, settings TEXT NOT NULL) STRICT;

CREATE TABLE skills (path TEXT PRIMARY KEY, sha256 TEXT NOT NULL, bytes BLOB NOT NULL) STRICT;

-- What search knows of a file: its present text, and the 'former' lines that each version was the last to have.
CREATE TABLE file_texts (
  id INTEGER PRIMARY KEY,
  board_id TEXT NOT NULL REFERENCES boards,
  path TEXT NOT NULL,
  version_id INTEGER NOT NULL,
  former INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX present_file_texts ON file_texts (board_id, path) WHERE NOT former;
CREATE VIRTUAL TABLE file_index USING fts5(terms, content = '', contentless_delete = 1, tokenize = ascii);
CREATE TRIGGER file_text_removed AFTER DELETE ON file_texts BEGIN DELETE FROM file_index WHERE rowid = old.id; END;
`;
