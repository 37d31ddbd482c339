/** Heap, logs, crashes and alerts. Times are epoch milliseconds on this computer's clock. */
import type { LogEntry } from './records.ts';

export interface Retention {
  days: number;
  /** Of the lines' text; the database takes more. */
  megabytes: number;
}

export interface LogStorage extends Retention {
  usedBytes: number;
}

export type CrashReason = 'crash' | 'watchdog' | 'brownout';

export interface StackFrame {
  /** As the board printed it. */
  text: string;
  source: { file: string; line: number; column: number; code: string | null } | null;
}

export interface Crash {
  id: number;
  boardId: string;
  /** When the board started again. */
  at: number;
  reason: CrashReason;
  summary: string;
  /** Of the firmware that crashed, which after a rollback is not the one that runs. */
  version: string | null;
}

export interface CrashDetail extends Crash {
  frames: StackFrame[];
  /** Names the script, and so the source map that fits it. */
  bundleHash: string | null;
  /** `native` is a stack without script frames, and `missing` one that has them but no map. */
  mapping: 'mapped' | 'missing' | 'native';
  lastLines: LogEntry[];
}

/** Crashes with one cause. */
export interface CrashGroup {
  signature: string;
  latest: Crash;
  count: number;
  firstAt: number;
  boardIds: string[];
  versions: string[];
}

export type AlertKind = 'offline' | 'crash-loop' | 'low-heap' | 'full-flash' | 'leak';
export type HeapRegion = 'internal' | 'psram';

export interface AlertFigures {
  region?: HeapRegion;
  freeBytes?: number;
  bytesPerMinute?: number;
  /** When a leak will have taken the rest, at its present rate. */
  emptyAt?: number;
}

export interface AlertedBoard extends AlertFigures {
  boardId: string;
  name: string;
  at: number;
  endedAt: number | null;
}

/** One kind of trouble, on all the boards that met it at about the same time. */
export interface Alert {
  id: number;
  kind: AlertKind;
  at: number;
  /** Once it is over on every board. */
  endedAt: number | null;
  dismissed: boolean;
  boards: AlertedBoard[];
}
