export default `
CREATE TABLE turns (
  id TEXT PRIMARY KEY,
  board_id TEXT NOT NULL REFERENCES boards,
  at INTEGER NOT NULL,
  state TEXT NOT NULL,
  turn TEXT NOT NULL,
  path TEXT NOT NULL,
  unread INTEGER NOT NULL
) STRICT;
CREATE INDEX turns_by_board ON turns (board_id, path, at);
CREATE INDEX unread_turns ON turns (board_id, path) WHERE unread;
CREATE INDEX running_turns ON turns (board_id) WHERE state = 'running';

-- Every line that a session file has ever held. 'parsed_bytes' is how far its latest version has been read.
CREATE TABLE conversations (
  id INTEGER PRIMARY KEY,
  board_id TEXT NOT NULL REFERENCES boards,
  path TEXT NOT NULL,
  parsed_bytes INTEGER NOT NULL,
  -- The last message that has been read here.
  read_id INTEGER NOT NULL,
  UNIQUE (board_id, path)
) STRICT;
CREATE TABLE messages (
  id INTEGER PRIMARY KEY,
  conversation_id INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
  role TEXT NOT NULL,
  ts REAL NOT NULL,
  turn TEXT,
  content TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_conversation ON messages (conversation_id);
-- Short prefixes match so many messages that gathering them would hold up the first page.
CREATE VIRTUAL TABLE message_index USING fts5(
  terms, content = '', contentless_delete = 1, tokenize = ascii, prefix = '3 4 5'
);
CREATE TRIGGER message_removed AFTER DELETE ON messages BEGIN DELETE FROM message_index WHERE rowid = old.id; END;
`;
