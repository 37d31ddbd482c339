import type { Database } from 'better-sqlite3';
import { createWriteStream } from 'node:fs';
import { mkdir, statfs } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { DataRestore } from '../../api/app-data.ts';
import { FleetError } from '../../api/errors.ts';
import { PLACE_PREFERENCE, storeKey } from '../secrets/data-key.ts';
import { isNewerSchema, migrate } from '../store/migrations.ts';
import { isDamage, isIntact } from '../store/own-connection.ts';
import { preferenceQueries } from '../store/preference-queries.ts';
import { prepareQueries } from '../store/queries.ts';
import { type Label, meter, newerBackup, readBackup, type Report } from './contents.ts';
import { countHoldings, withDatabase } from './database.ts';
import type { ArchiveJob } from './jobs.ts';
import { settleIn } from './settle-in.ts';

const MEGABYTE = 1024 ** 2;

/** Makes `folder`, which is new, a data folder that is ready to open on this computer. It touches no other. */
export async function unpackBackup(
  { archive, passphrase, folder, useKeychain }: ArchiveJob & { folder: string; useKeychain: boolean },
  report: Report,
): Promise<Omit<DataRestore, 'setAsideIn'>> {
  const { label, key } = await readBackup(archive, passphrase, async ({ bytes }) => {
    await requireRoom(dirname(archive), bytes);
    const measured = meter('unpacking', bytes, report);
    return async ({ name, content }) => {
      const path = join(folder, name);
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await pipeline(measured(content), createWriteStream(path, { flags: 'wx', mode: 0o600, flush: true }));
    };
  });

  report({ phase: 'checking', done: 0, total: 0 });
  const restored = withDatabase(folder, 'write', (db) => {
    bringUpToDate(db, label);
    if (key === undefined && preferenceQueries(db).get(PLACE_PREFERENCE) !== undefined)
      throw new FleetError('invalid', 'The backup lacks the key to its pairings.');
    return { madeAt: label.madeAt, holds: countHoldings(db, folder), ...settleIn(db) };
  });
  // Last, so that a backup which is refused leaves nothing in the keychain.
  if (key !== undefined) {
    const place = JSON.stringify(await storeKey(folder, key, useKeychain));
    withDatabase(folder, 'write', (db) => preferenceQueries(db).set(PLACE_PREFERENCE, place));
  }
  return restored;
}

function bringUpToDate(db: Database, label: Label): void {
  const damaged = new FleetError('invalid', 'The database in the backup is damaged.');
  try {
    if (isNewerSchema(db)) throw newerBackup(label);
    if (!isIntact(db)) throw damaged;
    migrate(db);
    // Fails if a table that the engine needs is not there.
    prepareQueries(db);
  } catch (error) {
    throw isDamage(error) ? damaged : error;
  }
}

async function requireRoom(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bytes <= bavail * bsize) return;
  throw new FleetError(
    'disk-full',
    `The backup unpacks to ${Math.ceil(bytes / MEGABYTE)} MB, and the data folder's disk has ` +
      `${Math.floor((bavail * bsize) / MEGABYTE)} MB free.`,
  );
}
