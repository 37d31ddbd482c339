/** The things that boards report. Hashes are SHA-256 in lower-case hex. */

export interface Hello {
  /** The base MAC, as 12 lower-case hex digits. */
  id: string;
  version: string;
  protocol: number;
}

export type ResetReason = 'power' | 'software' | 'crash' | 'watchdog' | 'brownout' | 'usb' | 'unknown';

export interface CrashReport {
  /** The script's exception and stack, or the core dump's summary. */
  summary: string;
  stack: string;
  /** The last few that were logged, sent or not. */
  lines?: Omit<LogLine, 'seq'>[];
}

export interface Rollback {
  /** The image that was given up. */
  sha256: string;
  /** `crash` is the image's fault; `power` and `unconfirmed` need not be. */
  cause: 'crash' | 'power' | 'unconfirmed';
  detail: string;
}

export type StorageState = 'ready' | 'unmountable' | 'short-names';

export interface StorageUsage {
  totalBytes: number;
  usedBytes: number;
}

export interface Status extends Hello {
  /** Random, and new at each boot. Sequence numbers count from 1 within it. */
  bootId: string;
  uptimeMs: number;
  virtual: boolean;
  /** The digest appended to the running image. */
  imageSha256: string;
  /** Names the running script, and its source map. */
  bundleHash?: string;
  onTrial: boolean;
  /** The last trial's failure, until the next update begins. */
  rollback: Rollback | null;
  resetReason: ResetReason;
  crash: CrashReport | null;
  /** Only management runs, after three crashes in a row. */
  safeMode: boolean;
  storage: StorageState;
  /** How many items wait in the inbox. */
  inboxSize: number;
}

export interface HeapFigures {
  internalFree: number;
  internalLowest: number;
  internalLargest: number;
  psramFree: number;
  psramLowest: number;
  psramLargest: number;
}

export interface HeapSample extends HeapFigures {
  seq: number;
  uptimeMs: number;
  mark?: 'turn-start' | 'turn-end';
}

export type LogLevel = 'E' | 'W' | 'I' | 'D';

export interface LogLine {
  seq: number;
  uptimeMs: number;
  level: LogLevel;
  tag: string;
  text: string;
}

export interface FileEntry {
  /** Relative to the mount point, with no leading slash. */
  path: string;
  size: number;
  sha256: string;
}

export interface FileList {
  files: FileEntry[];
  usage: StorageUsage;
  /** For `files.changes`. */
  cursor?: string;
  /** The app's digest was right, and `files` is empty. */
  unchanged?: boolean;
  /** There may be other files, which this link cannot see. */
  partial?: boolean;
}

export interface FileChanges {
  written: FileEntry[];
  /** Files that were only appended to. They have no hash, which would mean reading all of each. */
  grown: { path: string; size: number }[];
  removed: string[];
  usage: StorageUsage;
  cursor: string;
}

export interface Appends extends Omit<FileChanges, 'written' | 'removed'> {
  since: string;
}

export type PinMode = 'unset' | 'input' | 'output';

/** Kept on the board. */
export interface PinSetup {
  label?: string | undefined;
  /** Applies while the pin is not an output. */
  pull?: 'up' | 'down' | undefined;
  /** What the pin is driven to after a power cut or a crash. */
  atBoot?: 0 | 1 | undefined;
}

/** A field that is left out stays as it is, and null clears one. */
export type PinSetupChange = { [Field in keyof PinSetup]: PinSetup[Field] | null };

export interface PinState extends PinSetup {
  pin: number;
  mode: PinMode;
  /** Measured without changing the pin. Null for a blocked pin. */
  level: 0 | 1 | null;
  /** Why the pin cannot be used; `not-allowed` is the owner's `gpio.allowed`. */
  blocked: 'usb' | 'flash' | 'psram' | 'not-allowed' | null;
  /** The last time since the boot that it was driven or released. */
  changed?: { by: string; agoMs: number } | undefined;
  pulsing?: boolean | undefined;
}

export interface SettingEntry {
  key: string;
  /** The value in force, default included. A secret shows as `********`, or empty when unset. */
  value: string;
  secret: boolean;
  isDefault: boolean;
  /** The only values that the setting takes, where it is a choice. */
  choices?: string[];
  /** Changes whenever the value does, and tells nothing of it. */
  revision?: string;
}

export interface TokenUsage {
  input: number;
  output: number;
}

export type TurnOutcome =
  | { type: 'done'; reply: string; usage: TokenUsage }
  | { type: 'failed'; message: string; usage: TokenUsage }
  | { type: 'stopped'; usage: TokenUsage };

export type TurnEvent =
  | { type: 'text'; text: string }
  /** A word on the turn's progress, which is no part of the reply. */
  | { type: 'status'; text: string }
  /** The model call is being repeated, so the text since the last tool result no longer counts. */
  | { type: 'retry'; reason: string }
  | { type: 'tool'; name: string; input: unknown; result: string; isError: boolean }
  | TurnOutcome;

/** Something that the owner should see: a stranger's message, an action to confirm, or a notice. */
export interface InboxItem {
  id: string;
  kind: 'sender' | 'confirmation' | 'notice';
  text: string;
  /** Epoch milliseconds, or 0 if the clock was unset. */
  at: number;
}
