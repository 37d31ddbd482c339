import { z } from 'zod';
import { board, boardId, data, none } from './fields.ts';
import type { ComparedLine } from './heap-comparison.ts';
import { MAX_RETENTION } from './limits.ts';
import type {
  Alert,
  Crash,
  CrashDetail,
  CrashGroup,
  HeapHistory,
  HeapReading,
  LogEntry,
  LogStorage,
} from './telemetry-records.ts';

const span = z.object({ from: z.number(), to: z.number() });
/** Without it, the whole fleet. */
const boardIds = z.array(boardId).optional();

export const TELEMETRY_PARAMS = {
  'heap.read': board,
  'heap.history': board.extend({ ...span.shape, maxPoints: z.number().int().min(1).max(10_000) }),
  /** The median of these boards over time. With `sinceUpdate`, each counts only since its last update. */
  'heap.compare': span.extend({ boardIds: z.array(boardId), sinceUpdate: z.boolean() }),
  /** Every stored sample of that time, as CSV. */
  'heap.export': span.extend({ boardIds: z.array(boardId).min(1) }),

  /**
   * The last `limit` matching lines, or with `first` the first, in the order of arrival. `search` is plain text;
   * `level` includes worse ones.
   */
  'logs.query': span.partial().extend({
    boardIds,
    search: z.string().max(1024).optional(),
    level: z.enum(['E', 'W', 'I', 'D']).optional(),
    tag: z.string().max(1024).optional(),
    beforeId: z.number().optional(),
    afterId: z.number().optional(),
    first: z.boolean().optional(),
    limit: z.number().int().min(1).max(100_000),
  }),
  /** Changes what is given, and removes at once what is then too old or too much. */
  'logs.retention': z.object({
    days: z.number().int().min(1).max(MAX_RETENTION.days).optional(),
    megabytes: z.number().int().min(1).max(MAX_RETENTION.megabytes).optional(),
  }),

  /** The most recent first. */
  'crashes.groups': z.object({ boardIds }),
  /** A group's latest crashes, newest first. */
  'crashes.list': z.object({ signature: z.string().max(128), boardIds }),
  'crashes.get': z.object({ id: z.number().int() }),
  /** Keeps a build's `bundle.js.map`. */
  'crashes.addMap': z.object({ data }),

  /** Those that last, then the latest that are over. */
  'alerts.list': none,
  'alerts.dismiss': z.object({ ids: z.array(z.number().int()) }),
};

export interface TelemetryResults {
  'heap.read': HeapReading;
  'heap.history': HeapHistory;
  'heap.compare': ComparedLine;
  'heap.export': string;
  'logs.query': LogEntry[];
  'logs.retention': LogStorage;
  'crashes.groups': CrashGroup[];
  'crashes.list': Crash[];
  'crashes.get': CrashDetail;
  'crashes.addMap': { bundleHash: string };
  'alerts.list': Alert[];
  'alerts.dismiss': null;
}

export interface TelemetryEvents {
  /** Some board's lines were stored. At most a few times a second. */
  'logs.grown': null;
  'crashes.changed': null;
  'alerts.changed': null;
  /** Once for each alert, when no more boards are joining it. */
  'alerts.raised': Alert;
}
