import { join } from 'node:path';
import Database from 'better-sqlite3';

/** Does to a stopped board in `dir` what erasing its flash would: it keeps its id, and loses its key and pairings. */
export function eraseBoard(dir: string) {
  const database = new Database(join(dir, 'boards.sqlite'));
  database.exec("DELETE FROM shelves WHERE kind = 'settings' OR name = 'identity'");
  database.close();
}
