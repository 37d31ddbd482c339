export default `
-- Both hold secrets, so each row is one sealed JSON document.
CREATE TABLE profiles (name TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT;
CREATE TABLE board_notes (board_id TEXT PRIMARY KEY REFERENCES boards, sealed BLOB NOT NULL) STRICT;

-- Set while a board that has left the fleet is kept for its history.
ALTER TABLE boards ADD COLUMN archived_at INTEGER;
`;
