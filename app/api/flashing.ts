import { z } from 'zod';
import type { ErrorData } from './errors.ts';
import { boardId, data, port, sha256 } from './fields.ts';
import { MAX_FLASH_FILES } from './limits.ts';
import type { BoardKind } from './records.ts';

export type FlashAction = 'flash' | 'backup' | 'restore' | 'migrate';
export type FlashPhase =
  'connecting' | 'reading' | 'comparing' | 'writing' | 'booting' | 'checking' | 'undoing';

export interface FlashProgress {
  /** As the client named it. */
  port: string;
  action: FlashAction;
  phase: FlashPhase;
  /** Both are 0 in a phase that has no measure. */
  done: number;
  total: number;
}

export interface Backup {
  /** Sorts by time. */
  id: string;
  boardId: string;
  at: number;
  /** The action that took it. */
  reason: FlashAction;
  /** What the board ran. */
  kind: BoardKind;
  version: string | null;
  /** It holds the app too, so that the board can go back to it. */
  hasFirmware: boolean;
  files: number;
  settings: number;
  /** What was damaged on the board. The file system has then been kept byte for byte. */
  problems: string[];
}

/** A secret that is compiled into a stock image, and would go with it. */
export interface BuildSecret {
  key: string;
  /** As much of it as stock shows. */
  start: string;
}

export interface FoundChat {
  channel: 'telegram' | 'feishu';
  chatId: string;
}

export interface PortReport {
  port: string;
  /** The board's. */
  id: string;
  /** The backup that was taken first, if any. */
  backupId: string | null;
  notes: string[];
}

export interface FlashReport extends PortReport {
  /** `unchanged`: the board held the image already. */
  result: 'flashed' | 'unchanged';
  version: string;
  writtenBytes: number;
  /** False if the app could not be heard, as another project's cannot. A MimiClaw that stays silent is an error. */
  booted: boolean;
}

export interface BackupReport extends PortReport {
  result: 'good' | 'damaged';
  files: number;
  settings: number;
}

export interface RestoreReport extends PortReport {
  result: 'restored';
  files: number;
  /** The backup that settings or firmware came from. */
  from: string | null;
}

export interface MigrationReport extends PortReport {
  result: 'migrated';
  version: string;
  /** How many were compared on the board afterwards. */
  files: number;
  /** Stock answered anyone. These have talked to it, and are not yet allowed. */
  chats: FoundChat[];
}

export interface PortFailure {
  port: string;
  result: 'failed';
  error: ErrorData;
}

const upload = z.object({
  name: z.string().max(1024),
  data,
});
/** Files in base64, which are told apart by their content; or the digest of an image in the library. */
const source = z.union([
  z.object({ files: z.array(upload).min(1).max(MAX_FLASH_FILES) }),
  z.object({ sha256 }),
]);
const chat = z.object({ channel: z.enum(['telegram', 'feishu']), chatId: z.string().max(128) });

export type FlashSource = z.infer<typeof source>;

/** Those that take a port reset its board. Each answers once it is over, and sends `flash.progress` meanwhile. */
export const FLASH_PARAMS = {
  /** `erase` also takes the files and settings, after a backup. A port fails alone. */
  'flash.write': z.object({ ports: z.array(port).min(1).max(128), source, erase: z.boolean().optional() }),
  'flash.backup': z.object({ port, firmware: z.boolean().optional() }),
  /** Newest first. */
  'flash.backups': z.object({ boardId }),
  /** Puts a board's files and settings on the port's board. `from` is a backup's id, or `synced`. */
  'flash.restore': z.object({ port, boardId, from: z.string().max(64).optional() }),
  /** Puts back the stock firmware that a board ran, under its present files and settings. */
  'flash.backToStock': z.object({ port, boardId }),
  /** Resets nothing. Empty unless stock answers. */
  'flash.buildSecrets': z.object({ port }),
  /** `settings` needs a value for each of `flash.buildSecrets`; an empty one drops it. */
  'flash.migrate': z.object({ port, source, settings: z.record(z.string(), z.string()) }),
  'flash.allowChats': z.object({ boardId, chats: z.array(chat).max(1000) }),
};

export interface FlashResults {
  'flash.write': (FlashReport | PortFailure)[];
  'flash.backup': BackupReport;
  'flash.backups': Backup[];
  'flash.restore': RestoreReport;
  'flash.backToStock': RestoreReport;
  'flash.buildSecrets': BuildSecret[];
  'flash.migrate': MigrationReport;
  'flash.allowChats': null;
}
