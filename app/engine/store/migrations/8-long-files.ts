export default `
-- A long text has a row for each part. This is its length, less the start of the next part, with which it ends.
ALTER TABLE file_texts ADD COLUMN part_length INTEGER;

-- Rows that are stored, and have yet to be put in their full-text index.
CREATE TABLE search_backlog (source TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (source, id)) STRICT, WITHOUT ROWID;
CREATE TRIGGER waiting_text_removed AFTER DELETE ON file_texts
  BEGIN DELETE FROM search_backlog WHERE source = 'file' AND id = old.id; END;
CREATE TRIGGER waiting_message_removed AFTER DELETE ON messages
  BEGIN DELETE FROM search_backlog WHERE source = 'message' AND id = old.id; END;

-- The size of a board's file history when the user last let it grow on.
CREATE TABLE accepted_histories (board_id TEXT PRIMARY KEY REFERENCES boards, bytes INTEGER NOT NULL) STRICT;
`;
