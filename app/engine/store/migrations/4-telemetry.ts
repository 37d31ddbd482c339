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
`;
