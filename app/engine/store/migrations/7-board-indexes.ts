export default `
-- Erasing or renumbering a board, and the check of each foreign key, would otherwise read all boards' files.
CREATE INDEX contents_by_board ON contents (board_id);
CREATE INDEX pieces_by_board ON pieces (board_id);
CREATE INDEX file_texts_by_board ON file_texts (board_id);

-- A block that is in the log's index is now always up to date, and is not indexed again.
DELETE FROM log_index WHERE rowid >= (SELECT next_block FROM log_extent);
DROP TRIGGER logs_moved;
CREATE TRIGGER logs_moved AFTER UPDATE ON logs BEGIN
  DELETE FROM log_index WHERE rowid = old.id >> 5;
  UPDATE log_extent SET next_block = min(next_block, old.id >> 5);
END;
`;
