export default `
CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE boards (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  tags TEXT NOT NULL, -- A JSON array.
  kind TEXT NOT NULL,
  virtual INTEGER NOT NULL,
  version TEXT,
  image_sha256 TEXT,
  address TEXT,
  last_seen INTEGER,
  certificate TEXT,
  sealed_credential BLOB,
  -- JSON: the USB port that it was adopted on.
  port TEXT
) STRICT;
`;
