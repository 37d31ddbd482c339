import { z } from 'zod';
import type { Diagnostics } from './diagnostics.ts';
import { data, none } from './fields.ts';
import type { RepairReport } from './storage.ts';

/** What a data folder, or a backup of one, holds. */
export interface Holdings {
  /** Those in the archive too. */
  boards: number;
  pairings: number;
  fileVersions: number;
  profiles: number;
  skills: number;
  images: number;
  usbBackups: number;
  /** Before compression. */
  bytes: number;
}

export interface DataBackup {
  /** Of the file, which `data.download` gives. */
  size: number;
  sha256: string;
  holds: Holdings;
}

export interface DataRestore {
  madeAt: number;
  holds: Holdings;
  /** The folder that has all that the data folder held before. */
  setAsideIn: string;
  pausedRollouts: number;
}

/** Former data that a restore or a repair has kept. */
export interface SetAsideCopy {
  name: string;
  path: string;
}

export interface DataProgress {
  phase: 'copying' | 'encrypting' | 'checking' | 'unpacking' | 'sending' | 'saving';
  /** Both are 0 in a phase that has no measure. */
  done: number;
  total: number;
}

const locked = z.object({ passphrase: z.string().max(1024) });
const offset = z.int().min(0);

/**
 * An engine that cannot open its database answers these too, but makes no backup. One crosses in pieces, so that no
 * call names a path, and what a client has had made or has sent is dropped when it leaves.
 */
export const APP_DATA_PARAMS = {
  /** Null if the database cannot be read. */
  'data.holdings': none,
  /** Makes a backup and reads it back. */
  'data.backup': locked,
  /** The backup's next piece. The engine drops its copy with the last. */
  'data.download': z.object({ offset }),
  /** Offset 0 begins a file. */
  'data.upload': z.object({ offset, data }),
  /** Restores the uploaded file. The engine then ends, and the next one opens the restored data. */
  'data.restore': locked,
  /** Gives up this client's backup or restore, unless the restore has been decided. */
  'data.cancel': none,
  /** Checks the database, and rebuilds a damaged one. The engine ends for it. */
  'data.repair': none,
  'data.diagnostics': none,
  /** Oldest first. Erasing a board does not reach these. */
  'data.setAside': none,
  'data.deleteSetAside': z.object({ name: z.string().max(255) }),
} satisfies Record<keyof AppDataResults, z.ZodType>;

export interface AppDataResults {
  'data.holdings': Holdings | null;
  'data.backup': DataBackup;
  'data.download': { data: string };
  'data.upload': null;
  'data.restore': DataRestore;
  'data.cancel': null;
  'data.repair': RepairReport;
  'data.diagnostics': Diagnostics;
  'data.setAside': SetAsideCopy[];
  'data.deleteSetAside': null;
}
