import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DRAFT } from '../disk.ts';
import { KEY_FILE } from '../secrets/data-key.ts';
import { DATABASE_FILES } from '../store/database-files.ts';

export const USB_BACKUPS = 'backups';
/** The database has a row for a file in these only once the file is there, and none is ever removed. */
export const LIBRARIES = ['images', 'source-maps'];
const FOLDERS = [USB_BACKUPS, ...LIBRARIES];

/** All in a data folder that a restore replaces. */
export const OWN_DATA = [...DATABASE_FILES, KEY_FILE, ...FOLDERS];

/** For the copies that a backup, a restore or a repair works on. Each start empties it. */
export const SCRATCH = 'scratch';

/** What a restore or a repair replaces is kept in a folder within this one. */
export const SET_ASIDE = 'set-aside';

export function newSetAsideName(): string {
  return new Date().toISOString().replace(/[:.]/g, '-');
}

/** Such a name stays in its folder, and means the same file, on every system. */
const PLAIN_NAME = /^(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9]([a-z0-9.-]{0,98}[a-z0-9])?$/;
const MAX_DEPTH = 2;

/** Whether a path, written with slashes, is one that the app gives a finished file in one of its folders. */
export function isKeptFile(path: string): boolean {
  const [folder = '', ...names] = path.split('/');
  const isInside = FOLDERS.includes(folder) && names.length > 0 && names.length <= MAX_DEPTH;
  return isInside && names.every((name) => PLAIN_NAME.test(name)) && !path.endsWith(DRAFT);
}

export function listKeptFiles(dataFolder: string, folders = FOLDERS): string[] {
  const below = (path: string): string[] => {
    try {
      const names = readdirSync(join(dataFolder, path)).map((name) => `${path}/${name}`);
      return names.filter(isKeptFile).flatMap(below);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ENOTDIR') return [path].filter(isKeptFile);
      if (code === 'ENOENT') return [];
      throw error;
    }
  };
  return folders.flatMap(below).sort();
}
