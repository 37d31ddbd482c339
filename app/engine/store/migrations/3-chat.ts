export default `
CREATE TABLE turns (
  id TEXT PRIMARY KEY,
  board_id TEXT NOT NULL REFERENCES boards,
  at INTEGER NOT NULL,
  state TEXT NOT NULL,
  turn TEXT NOT NULL
) STRICT;
CREATE INDEX turns_by_board ON turns (board_id, at);
CREATE INDEX running_turns ON turns (board_id) WHERE state = 'running';
`;
