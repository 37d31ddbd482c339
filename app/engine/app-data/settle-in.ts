import type { Database } from 'better-sqlite3';
import type { DataRestore } from '../../api/app-data.ts';
import { CHOICES_PREFERENCE } from '../discovery/discovery.ts';
import { pauseOpenRollouts } from '../updates/queries.ts';

/** Takes out of a restored database what was only true on that computer, or at that time. */
export function settleIn(db: Database): Pick<DataRestore, 'pausedRollouts'> {
  // An interface of the same name is another network here.
  db.prepare(
    `UPDATE preferences
     SET value = (SELECT json_group_array(json(choice.value)) FROM json_each(preferences.value) choice
                  WHERE NOT choice.value ->> 1)
     WHERE key = ?`,
  ).run(CHOICES_PREFERENCE);

  return { pausedRollouts: pauseOpenRollouts(db, 'It was restored from a backup.') };
}
