import type { Database } from 'better-sqlite3';
import { join } from 'node:path';
import { ADVICE } from '../../api/advice.ts';
import type { Loss } from '../../api/storage.ts';
import { skipVersions } from '../memory/version-numbers.ts';
import { pauseOpenRollouts } from '../updates/queries.ts';
import { type Mark, MARK_PREFERENCE, markInDatabase, markInFile } from './commit-marks.ts';
import { DATABASE_FILE, lacksDatabase, WAL_FILE } from './database-files.ts';
import { noteLoss } from './loss-notice.ts';
import { refuseNewerSchema, schemaVersion } from './migrations.ts';
import { isIntact, withConnection } from './own-connection.ts';
import { preferenceQueries } from './preference-queries.ts';
import { damaged } from './storage-errors.ts';

const isBehind = (kept: Mark | null, reached: Mark): boolean => (kept?.[0] ?? 0) < reached[0];

/**
 * The start of a log, over a database that has had the rest too, mixes old pages with new. This only reads, as a
 * connection that may write would put that mixture into the database on closing.
 */
export function refuseMisfitLog(dataFolder: string): void {
  const reached = markInFile(dataFolder);
  if (!reached || lacksDatabase(dataFolder)) return;
  const refuse = (db: Database): void => {
    refuseNewerSchema(db);
    if (schemaVersion(db) === 0) return;
    if (isBehind(markInDatabase(preferenceQueries(db)), reached) && !isIntact(db))
      throw damaged(db.name, `it does not fit what is left of ${WAL_FILE}`);
  };
  withConnection(join(dataFolder, DATABASE_FILE), refuse, { readonly: true });
}

/**
 * Finds out whether the database lacks commits that were acknowledged, and if so makes it safe to go on from. It is
 * as it was at an earlier moment, so each cursor fits what is stored, and boards give again what they still have.
 * But what waited then may have been sent or withdrawn since. `isBehindSpare` counts where there is no mark to go by.
 */
export function recoverFromLoss(db: Database, dataFolder: string, isBehindSpare: boolean): Loss | null {
  const preferences = preferenceQueries(db);
  const [kept, reached] = [markInDatabase(preferences), markInFile(dataFolder)];
  if (!(reached ? isBehind(kept, reached) : isBehindSpare)) return null;

  db.prepare(
    `UPDATE edits SET state = 'conflict', code = 'conflict', problem = ? WHERE state <> 'conflict'`,
  ).run(ADVICE.storage.held);
  pauseOpenRollouts(db, ADVICE.storage.held);
  if (reached) {
    // A number that the user has noted must not come to mean something else.
    const [, , version, rollout] = reached;
    skipVersions(db, version);
    db.exec(`DELETE FROM sqlite_sequence WHERE name = 'rollouts'`);
    db.prepare(`INSERT INTO sqlite_sequence VALUES ('rollouts', CAST(? AS INTEGER))`).run(rollout);
    preferences.set(MARK_PREFERENCE, JSON.stringify(reached));
  }
  const loss = { foundAt: Date.now(), span: kept && reached && { from: kept[1], to: reached[1] } };
  noteLoss(preferences, loss);
  return loss;
}
