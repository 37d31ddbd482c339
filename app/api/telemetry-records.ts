/** Heap, logs, crashes and alerts. Times are epoch milliseconds on this computer's clock. */

/** Null figures need `heap-detail`. */
export interface HeapReading {
  internalFree: number;
  internalLowest: number | null;
  internalLargest: number | null;
  psramFree: number;
  psramLowest: number | null;
  psramLargest: number | null;
  totalFree: number;
}

/** The lowest figures and largest blocks are 0 where the board has no `heap-detail`. */
export interface HeapPoint {
  at: number;
  internalFree: number;
  internalPeak: number;
  internalLowest: number;
  internalLargest: number;
  psramFree: number;
  psramPeak: number;
  psramLowest: number;
  psramLargest: number;
}

export interface HeapMark {
  at: number;
  /** `crash` and `update` are the boots that followed one. */
  kind: 'turn-start' | 'turn-end' | 'boot' | 'crash' | 'update';
  /** What a boot started. */
  version?: string;
}

export interface HeapHistory {
  /** In time order. Where a point stands for several samples, it has their lowest figures, and their `Peak`. */
  points: HeapPoint[];
  marks: HeapMark[];
  /** Points further apart than this have a gap between them. */
  maxStepMs: number;
}

export type LogLevel = 'E' | 'W' | 'I' | 'D';

export interface LogEntry {
  /** Grows in the order of arrival. */
  id: number;
  boardId: string;
  at: number;
  level: LogLevel;
  tag: string;
  text: string;
  /** How many lines before this one were dropped, by the board or as a flood. */
  lostBefore: number;
}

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
