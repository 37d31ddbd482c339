import type { DataProgress } from './app-data.ts';
import type { Turn } from './chat-records.ts';
import type { ErrorData } from './errors.ts';
import type { FlashProgress } from './flashing.ts';
import type { Board, Pin } from './records.ts';
import type { Rollout } from './rollouts.ts';
import type { HeapMark, HeapPoint, LogEntry } from './telemetry-records.ts';
import type { TelemetryEvents } from './telemetry.ts';
import type { SetupEvents } from './setup.ts';

/** Events that have a `boardId` go only to the clients watching that board. */
export interface Events extends SetupEvents, TelemetryEvents {
  /** Gathered, and sent at most ten times a second. */
  'fleet.changed': { boards: Board[]; removedIds: string[] };
  'discovery.changed': null;
  'usb.changed': null;
  'flash.progress': FlashProgress;
  /** Only to the client whose backup or restore it is. */
  'data.progress': DataProgress;
  /** Only to a client whose search waits for the index: so many messages and texts have yet to be put in it. */
  'search.indexing': { waiting: number };
  'library.changed': null;
  'skills.changed': null;
  'memory.erased': { erasedId: string };
  /** Also when only its boards have changed, which `rollouts.get` gives. */
  'rollouts.changed': Rollout;
  /** The client now talks to another engine (the demo's, or a restarted one), and should load everything anew. */
  'app.switched': null;
  /** As `storage.fault` gives it. */
  'storage.changed': ErrorData | null;

  'chat.turn': { boardId: string; turn: Turn };
  'heap.sampled': { boardId: string; points: HeapPoint[]; marks: HeapMark[] };
  'logs.added': { boardId: string; entries: LogEntry[] };
  'gpio.changed': { boardId: string; pin: Pin };
  'settings.changed': { boardId: string };
  'files.changed': { boardId: string; paths: string[] };
}

export type EventName = keyof Events;
