import type { Database } from 'better-sqlite3';
import { ADVICE } from '../../api/advice.ts';
import { FleetError } from '../../api/errors.ts';
import boards from './migrations/1-boards.ts';
import files from './migrations/2-files.ts';
import chat from './migrations/3-chat.ts';
import telemetry from './migrations/4-telemetry.ts';
import updates from './migrations/5-updates.ts';
import setup from './migrations/6-setup.ts';
import boardIndexes from './migrations/7-board-indexes.ts';
import longFiles from './migrations/8-long-files.ts';

/** Migration N is at index N - 1. A released one never changes. */
const MIGRATIONS = [boards, files, chat, telemetry, updates, setup, boardIndexes, longFiles];

export const LATEST_SCHEMA = MIGRATIONS.length;

export function isNewerSchema(db: Database): boolean {
  return schemaVersion(db) > LATEST_SCHEMA;
}

export function refuseNewerSchema(db: Database): void {
  if (!isNewerSchema(db)) return;
  throw new FleetError(
    'data-folder',
    `${db.name} was written by a newer Mimi Fleet. ${ADVICE.storage.newer}`,
  );
}

export function migrate(db: Database): void {
  const present = schemaVersion(db);
  MIGRATIONS.slice(present).forEach((migration, index) => {
    db.transaction(() => {
      db.exec(migration);
      db.pragma(`user_version = ${present + index + 1}`);
    })();
  });
}

export function schemaVersion(db: Database): number {
  return db.pragma('user_version', { simple: true }) as number;
}
