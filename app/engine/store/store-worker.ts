import Sqlite, { type Database } from 'better-sqlite3';
import { createBirpc } from 'birpc';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { removeDrafts } from '../disk.ts';
import { checkpoints } from './checkpoints.ts';
import { CommitMarks } from './commit-marks.ts';
import { DATABASE_FILE, hiddenDamage, WAL_FILE } from './database-files.ts';
import { recoverFromLoss, refuseMisfitLog } from './lost-commits.ts';
import { migrate, refuseNewerSchema } from './migrations.ts';
import { prepareQueries } from './queries.ts';
import { SharedCommits } from './shared-commits.ts';
import { Spare } from './spare.ts';
import { storageFault } from './storage-errors.ts';
import type { StoreAnswer, StoreWorker } from './store.ts';

type Groups = Record<string, Record<string, ((...args: unknown[]) => unknown) | undefined> | undefined>;

const dataFolder = workerData as string;
const path = join(dataFolder, DATABASE_FILE);
let db: Database | undefined;
let groups: Groups;
let commits: SharedCommits<StoreAnswer>;
let spare: Spare;
/** Why writes are refused. */
let fault: FleetError | null = null;
/** Search's backlog has grown since an answer last said so. */
let hasBacklog = false;

function failure(error: unknown): StoreAnswer {
  const found = storageFault(error, path);
  if (!found) {
    const isSqlite = error instanceof Sqlite.SqliteError;
    return {
      error: toErrorData(isSqlite ? new FleetError('data-folder', `${path}: ${error.message}.`) : error),
    };
  }
  if (!fault || found.code === 'database-damaged') fault = found;
  return { error: toErrorData(fault), isFault: true };
}

function answer(work: () => unknown): StoreAnswer {
  try {
    return { result: work() };
  } catch (error) {
    return failure(error);
  }
}

/** After a fault, no later write may be stored on top of the one that failed. */
function refusal(error: unknown): StoreAnswer {
  const outcome = failure(error);
  if (outcome.isFault) db?.pragma('query_only = ON');
  return outcome;
}

function open(): void {
  const damage = hiddenDamage(dataFolder);
  if (damage) throw damage;
  const hasDied = existsSync(join(dataFolder, WAL_FILE));
  if (hasDied) refuseMisfitLog(dataFolder);
  db = new Sqlite(path);
  refuseNewerSchema(db);
  db.pragma('journal_mode = WAL');
  // A board trims its history once told that it is stored, so a commit must outlast a power cut.
  db.pragma('synchronous = FULL');
  // On macOS, fsync alone leaves it in the drive's cache.
  db.pragma('fullfsync = ON');
  migrate(db);
  groups = prepareQueries(db, () => (hasBacklog = true)) as unknown as Groups;
  const [marks, checkpointSoon] = [new CommitMarks(db, dataFolder), checkpoints(db)];
  commits = new SharedCommits((work) => marks.transact(work, checkpointSoon), refusal);
  spare = new Spare(db, dataFolder);
  // A log that was cut short, or deleted after a crash, leaves a database that opens and lacks its latest commits.
  db.transaction((opened: Database) =>
    recoverFromLoss(opened, dataFolder, spare.putBack({ isSalvaged: false })),
  )(db);
  if (hasDied) removeDrafts(dataFolder);
  spare.updateSoon();
  checkpointSoon();
}

const worker: StoreWorker = {
  open: () => answer(open),
  async run(group, name, args) {
    const outcome = await commits.run(() => groups[group]?.[name]?.(...args), group === 'upkeep');
    if (!('result' in outcome)) return outcome;
    // Once a board is said to be gone, no file names it and no repair brings it back.
    if (group === 'boards' && (name === 'remove' || name === 'merge')) await spare.update();
    else if (group === 'boards' || group === 'preferences') spare.updateSoon();
    if (!hasBacklog) return outcome;
    hasBacklog = false;
    return { ...outcome, hasBacklog: true };
  },
  async resume() {
    await commits.whenDone();
    if (fault?.code === 'database-damaged') return;
    fault = null;
    db?.pragma('query_only = OFF');
    spare.updateSoon();
  },
  async close() {
    await commits.whenDone();
    await spare.update();
    return answer(() => void db?.close());
  },
};

createBirpc(worker, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
});
