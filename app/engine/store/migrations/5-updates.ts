export default `
CREATE TABLE images (
  sha256 TEXT PRIMARY KEY,
  version TEXT NOT NULL,
  chip TEXT NOT NULL,
  size INTEGER NOT NULL,
  virtual_only INTEGER NOT NULL,
  added_at INTEGER NOT NULL,
  boot_parts TEXT -- JSON: the rest of the build folder, if it came in one.
) STRICT;

CREATE TABLE rollouts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  version TEXT,
  state TEXT NOT NULL,
  reason TEXT,
  started_at INTEGER NOT NULL,
  started_by TEXT,
  watch_seconds REAL,
  hours TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE rollout_targets (
  rollout_id INTEGER NOT NULL REFERENCES rollouts,
  board_id TEXT NOT NULL REFERENCES boards ON DELETE CASCADE ON UPDATE CASCADE,
  target TEXT NOT NULL, -- JSON
  step TEXT GENERATED ALWAYS AS (target ->> 'step') STORED,
  UNIQUE (rollout_id, board_id)
) STRICT;
CREATE INDEX rollout_targets_by_board ON rollout_targets (board_id);
CREATE INDEX rollout_targets_by_step ON rollout_targets (step, rollout_id);
`;
