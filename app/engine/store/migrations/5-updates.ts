export default `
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
`;
