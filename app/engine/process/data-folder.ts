import envPaths from 'env-paths';
import { accessSync, constants, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { FleetError } from '../../api/errors.ts';
import { ifMissing } from '../disk.ts';
import { DATABASE_FILES } from '../store/database-files.ts';
import { storageFault } from '../store/storage-errors.ts';

export const LOG_FILE = 'engine.log';
export const LOCK_FILE = 'engine.lock';
/** SQLite takes 512, and a repair or a restore opens databases further down. */
const MAX_PATH_BYTES = 400;

export function resolveDataFolder(chosen: string | undefined): string {
  return resolve(chosen === undefined || chosen === '' ? envPaths('mimifleet', { suffix: '' }).data : chosen);
}

/** Finds what would stop an engine before it could tell anyone why, such as files left by a run under sudo. */
export function prepareDataFolder(dataFolder: string): void {
  refuseLongPath(dataFolder);
  try {
    mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
    accessSync(dataFolder, constants.W_OK | constants.X_OK);
    for (const path of [LOCK_FILE, ...DATABASE_FILES].map((name) => join(dataFolder, name))) {
      try {
        accessSync(path, constants.R_OK | constants.W_OK);
      } catch (error) {
        ifMissing(error);
      }
    }
  } catch (error) {
    throw storageFault(error, (error as NodeJS.ErrnoException).path ?? dataFolder) ?? error;
  }
}

function refuseLongPath(path: string): void {
  const bytes = Buffer.byteLength(path);
  if (bytes <= MAX_PATH_BYTES) return;
  throw new FleetError(
    'data-folder',
    `The data folder's path is ${bytes} bytes long, and the database allows ${MAX_PATH_BYTES}. Choose a shorter one with --data.`,
  );
}
