import Sqlite, { type Database } from 'better-sqlite3';
import { createBirpc } from 'birpc';
import { parentPort, workerData } from 'node:worker_threads';
import type { Answer } from '../../api/channel.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { migrate, refuseNewerSchema } from './migrations.ts';
import { prepareQueries } from './queries.ts';
import type { StoreWorker } from './store.ts';

type Groups = Record<string, Record<string, ((...args: unknown[]) => unknown) | undefined> | undefined>;

const path = workerData as string;
let db: Database;
let groups: Groups;

function answer(work: () => unknown): Answer {
  try {
    return { result: work() };
  } catch (error) {
    const cause =
      error instanceof Sqlite.SqliteError
        ? new FleetError('data-folder', `${path}: ${error.message}.`)
        : error;
    return { error: toErrorData(cause) };
  }
}

const worker: StoreWorker = {
  open: () =>
    answer(() => {
      db = new Sqlite(path);
      refuseNewerSchema(db);
      db.pragma('journal_mode = WAL');
      // A board trims its history once told that it is stored, so a commit must outlast a power cut.
      db.pragma('synchronous = FULL');
      migrate(db);
      groups = prepareQueries(db) as unknown as Groups;
    }),
  run(group, name, args) {
    const query = (): unknown => groups[group]?.[name]?.(...args);
    return answer(group === 'upkeep' ? query : db.transaction(query));
  },
  close: () => answer(() => void db.close()),
};

createBirpc(worker, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
});
