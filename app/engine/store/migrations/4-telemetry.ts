export default `
CREATE TABLE logs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  board_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  level TEXT NOT NULL,
  tag TEXT NOT NULL,
  text TEXT NOT NULL,
  lost_before INTEGER NOT NULL
) STRICT;

-- Lines are indexed in blocks of 32: a line's block is its id >> 5. See telemetry/log-index.ts.
CREATE TABLE log_blocks (
  block INTEGER PRIMARY KEY,
  first_at INTEGER NOT NULL,
  last_at INTEGER NOT NULL,
  bytes INTEGER NOT NULL
) STRICT;
CREATE VIRTUAL TABLE log_index USING fts5(text, tokenize = trigram, detail = none, content = '', contentless_delete = 1);
-- The blocks from 'first_block' up to, but without, 'next_block' are indexed.
CREATE TABLE log_extent (first_block INTEGER NOT NULL, next_block INTEGER NOT NULL) STRICT;
INSERT INTO log_extent VALUES (0, 0);
CREATE TRIGGER logs_erased AFTER DELETE ON logs WHEN old.id >> 5 >= (SELECT first_block FROM log_extent) BEGIN
  DELETE FROM log_index WHERE rowid = old.id >> 5;
  UPDATE log_extent SET next_block = min(next_block, old.id >> 5);
END;
CREATE TRIGGER logs_moved AFTER UPDATE ON logs BEGIN
  UPDATE log_extent SET next_block = min(next_block, old.id >> 5);
END;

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
  internal_peak INTEGER NOT NULL,
  psram_peak INTEGER NOT NULL,
  PRIMARY KEY (board_id, at)
) STRICT, WITHOUT ROWID;
CREATE TABLE heap_marks (
  board_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  PRIMARY KEY (board_id, at, kind)
) STRICT, WITHOUT ROWID;

CREATE TABLE boots (
  board_id TEXT NOT NULL,
  boot_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  reason TEXT NOT NULL,
  version TEXT NOT NULL,
  image_sha256 TEXT NOT NULL,
  bundle_hash TEXT,
  rolled_back_sha256 TEXT,
  updated INTEGER NOT NULL,
  PRIMARY KEY (board_id, boot_id)
) STRICT;
CREATE TABLE crashes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  board_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  reason TEXT NOT NULL,
  signature TEXT NOT NULL,
  version TEXT,
  bundle_hash TEXT,
  summary TEXT NOT NULL,
  stack TEXT NOT NULL,
  last_lines TEXT NOT NULL
) STRICT;
CREATE INDEX crashes_by_signature ON crashes (signature, board_id, at, version);

CREATE TABLE alerts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  joined_at INTEGER NOT NULL,
  dismissed INTEGER NOT NULL
) STRICT;
CREATE TABLE alerted_boards (
  alert_id INTEGER NOT NULL REFERENCES alerts ON DELETE CASCADE,
  board_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  ended_at INTEGER,
  figures TEXT NOT NULL,
  PRIMARY KEY (alert_id, board_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX open_troubles ON alerted_boards (board_id) WHERE ended_at IS NULL;

-- How far each of a board's two streams has been stored.
CREATE TABLE cursors (
  board_id TEXT NOT NULL,
  stream TEXT NOT NULL,
  boot_id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  PRIMARY KEY (board_id, stream)
) STRICT, WITHOUT ROWID;
`;
