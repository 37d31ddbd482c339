import { z } from 'zod';
import type { ChatItem } from './chat-records.ts';
import type * as Memory from './memory-records.ts';
import { board, boardId, boardIds, data, dryRun, file, none, sha256 } from './fields.ts';
import { MAX_FOLDER_FILES } from './limits.ts';

const path = file.shape.path;
const time = z.number().min(0).max(8.64e15);
const between = z.object({ fromId: boardId, toId: boardId, dryRun });
/** A plain file, by its name within a folder. */
const plainFile = z.object({ name: z.string().max(4096), data });
const job = board.extend({ id: z.string() });

/** Reads give what is stored, and changes are queued, so all but `files.sync` and `memory.move` work while a board is off. */
export const MEMORY_PARAMS = {
  /** Checks every file by its hash, and sends the queued edits. */
  'files.sync': board,
  /** Asks each of these boards that can sync what has changed, which is quicker. Gives those that failed. */
  'files.catchUp': z.object({ boardIds }),
  /** The boards that have edits waiting. */
  'files.edited': none,
  'files.list': board,
  /** The board's version, or the one with this hash. */
  'files.read': file.extend({ sha256: sha256.optional() }),
  /**
   * `baseSha256` is the version that was edited (null for a new file); what the board has changed since is
   * merged in. Without it, the latest version is replaced.
   */
  'files.write': file.extend({ data, baseSha256: sha256.nullable().optional() }),
  'files.remove': file,
  /** Ends a queued edit or a conflict. Whichever side is not kept stays in the history. */
  'files.resolve': file.extend({ keep: z.enum(['mine', 'board']) }),
  /** Newest first. */
  'files.history': file,
  'files.restore': file.extend({ version: z.int(), dryRun }),
  'files.compare': z.object({ path }),
  'files.send': z.object({ boardIds, path, data, dryRun }),

  /** Newest first. */
  'memory.restorePoints': board,
  'memory.restore': board.extend({ at: time, dryRun }),
  'memory.copy': between.extend({ conversations: z.boolean() }),
  'memory.move': between.extend({ secrets: z.record(z.string(), z.string()) }),
  /** `wholeConversations` gives each session file with the lines that the board has dropped. */
  'memory.export': board.extend({ at: time.optional(), wholeConversations: z.boolean().optional() }),
  'memory.import': board.extend({ files: z.array(plainFile).max(MAX_FOLDER_FILES), dryRun }),
  /** Removes all that is stored of a board, but for its name, tags and pairing. */
  'memory.erase': board,

  'search.query': z.object({
    text: z.string(),
    boardIds: boardIds.optional(),
    limit: z.int().min(1).max(10_000),
  }),
  /** A message that was found, with those around it. */
  'search.context': z.object({ messageId: z.int() }),

  'skills.list': none,
  'skills.read': z.object({ name: path }),
  'skills.save': z.object({ name: path, data }),
  /** From the library. Boards keep theirs. */
  'skills.remove': z.object({ name: path }),

  'schedule.get': board,
  /** Adds a job, or with `id` changes one. */
  'schedule.save': board.extend({
    id: z.string().optional(),
    name: z.string(),
    message: z.string(),
    timing: z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('every'), seconds: z.int(), localTime: z.string().nullable() }),
      z.object({ kind: z.literal('at'), at: time }),
    ]),
    channel: z.string(),
    chatId: z.string(),
  }),
  'schedule.pause': job.extend({ paused: z.boolean() }),
  'schedule.remove': job,
  /** Adds one board's jobs to those of others, and with `heartbeat` replaces their HEARTBEAT.md. */
  'schedule.send': z.object({ fromId: boardId, boardIds, heartbeat: z.boolean(), dryRun }),
} satisfies Record<keyof MemoryResults, z.ZodType>;

export type PlainFile = z.infer<typeof plainFile>;

export interface MemoryResults {
  'files.sync': Memory.SyncReport;
  'files.catchUp': { boardId: string; problem: string }[];
  'files.edited': string[];
  'files.list': Memory.FileListing;
  'files.read': Omit<Memory.StoredFile, 'seenAt'> & { data: string };
  'files.write': Memory.EditOutcome & { size: number; sha256: string };
  'files.remove': Memory.EditOutcome;
  'files.resolve': Memory.EditOutcome;
  'files.history': Memory.FileVersion[];
  'files.restore': Memory.Plan;
  'files.compare': Memory.Copy[];
  'files.send': Memory.Plan[];
  'memory.restorePoints': Memory.RestorePoint[];
  'memory.restore': Memory.Plan;
  'memory.copy': Memory.Plan;
  'memory.move': Memory.MovePlan;
  /** A name differs from its path where some computer could not hold the path. The list of such names has no path. */
  'memory.export': (PlainFile & { path: string | null })[];
  'memory.import': Memory.Plan;
  'memory.erase': null;
  'search.query': { hits: Memory.SearchHit[]; hasMore: boolean };
  'search.context': (Extract<ChatItem, { kind: 'message' }> & { id: number })[];
  'skills.list': Memory.Skill[];
  'skills.read': { path: string; data: string };
  'skills.save': { path: string };
  'skills.remove': null;
  'schedule.get': Memory.Schedule;
  'schedule.save': Memory.EditOutcome & { id: string };
  'schedule.pause': Memory.EditOutcome;
  'schedule.remove': Memory.EditOutcome;
  'schedule.send': Memory.Plan[];
}
