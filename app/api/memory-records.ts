/** Files, their history, search and schedules. Times are epoch milliseconds. */

/** `agent` is any change that was not made from this computer. */
export type Author = 'agent' | 'app' | 'restore' | 'copy' | 'import' | 'backup';

export interface StoredFile {
  path: string;
  size: number;
  sha256: string;
  /** When the app first saw this version. */
  seenAt: number;
}

export interface FileVersion {
  version: number;
  /** Null for a removal. */
  sha256: string | null;
  size: number;
  seenAt: number;
  author: Author;
  /** It was saved in the app, and has not been on the board. */
  unsent: boolean;
}

/** A change that the board does not have yet. A `conflict` waits for the user. */
export interface Edit {
  path: string;
  /** Null removes the file. */
  sha256: string | null;
  baseSha256: string | null;
  author: Author;
  state: 'queued' | 'conflict' | 'refused';
  problem: string | null;
}

export interface FileListing {
  files: StoredFile[];
  /** Files that the board no longer has, and when they went. */
  removed: { path: string; seenAt: number }[];
  edits: Edit[];
  syncedAt: number | null;
  usage: { totalBytes: number; usedBytes: number } | null;
}

export interface SyncReport {
  files: number;
  changed: number;
  removed: number;
  /** Bytes of file content fetched. */
  bytes: number;
}

export interface EditOutcome {
  path: string;
  /** `merged`: the board has it, joined with a change of the agent's. */
  state: 'written' | 'merged' | Edit['state'];
  problem: string | null;
}

/** What a change to several files does to one board, or with `dryRun` would do. */
export interface Plan {
  boardId: string;
  /** Why this board, of several, takes none of it. */
  problem: string | null;
  changes: { path: string; action: 'add' | 'replace' | 'remove' }[];
  /** Files left out because no board can be given their name. */
  skipped: { path: string; reason: string }[];
  pausedJobs: number;
  /** The turns a day that the board's schedule costs afterwards, if the plan touches it. */
  turnsPerDay: number | null;
  /** Empty with `dryRun`. */
  outcomes: EditOutcome[];
}

export interface MovePlan extends Plan {
  settings: string[];
  /** The secrets that the old board had, and that were not given. A board never gives them back. */
  missingSecrets: string[];
  /** False if this computer has never read the old board's settings. */
  settingsKnown: boolean;
}

/** A moment at which a board's files changed. */
export interface RestorePoint {
  at: number;
  written: number;
  removed: number;
  /** One of the files. */
  path: string;
}

/** One board's version of a file. A null hash means that it has none. */
export interface Copy {
  boardId: string;
  sha256: string | null;
  edit: Edit['state'] | null;
}

export interface Skill {
  path: string;
  /** Of the library's version. Null for a skill that only boards have. */
  sha256: string | null;
  copies: Copy[];
}

export interface SearchHit {
  boardId: string;
  path: string;
  /** `former` text is no longer in the file; `version` was the last to have it. */
  kind: 'file' | 'former' | 'message';
  /** Of a file, or null. */
  version: number | null;
  /** Of a message, or null. */
  messageId: number | null;
  at: number | null;
  snippet: string;
  /** Where the snippet matches. */
  marks: [start: number, end: number][];
}

export type JobTiming =
  /** `localTime` is the `HH:MM` on the board's clock that a job of whole days keeps to. */
  { kind: 'every'; seconds: number; localTime: string | null } | { kind: 'at'; at: number };

export interface ScheduledJob {
  id: string;
  name: string;
  message: string;
  timing: JobTiming;
  channel: string;
  chatId: string;
  paused: boolean;
  lastRun: number | null;
  nextRun: number | null;
  turnsPerDay: number;
}

export interface Schedule {
  jobs: ScheduledJob[];
  /** What is wrong with cron.json, or with entries of it. */
  problems: string[];
  /** `minutes` is 0 when it is off. `nextRun` is an estimate. */
  heartbeat: { minutes: number; tasks: number; lastRun: number | null; nextRun: number | null };
  turnsPerDay: number;
  /** Null until the board's settings have been read. */
  timezone: string | null;
}
