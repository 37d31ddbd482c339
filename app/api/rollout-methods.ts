import { z } from 'zod';
import { boardId, data, none, sha256 } from './fields.ts';
import type { FirmwareImage, UpdateRecord } from './records.ts';
import { MAX_WATCH_SECONDS, type Rollout, type RolloutDetail } from './rollouts.ts';

const rollout = z.object({ id: z.number().int() });
const minute = z.number().int().min(0).max(1439);
const part = z.object({ offset: z.number().int().min(0), data });

export const ROLLOUT_PARAMS = {
  'updates.library': none,
  /** Refuses, as `bad-image`, what no board may be sent. */
  'updates.addImage': z.object({ data }),
  /** Keeps a build's bootloader and partition table too, for flashing over USB. */
  'updates.addBuild': z.object({
    build: z.object({ app: part, bootloader: part, partitionTable: part, sourceMap: data.optional() }),
  }),
  /** Newest first. */
  'updates.history': z.object({ boardId }),

  /**
   * Answers at once. It takes the boards out of any earlier rollout that has not begun on them.
   * A `watchSeconds` that is given holds for the last wave too, which otherwise is not watched.
   */
  'rollouts.start': z.object({
    sha256,
    boardIds: z.array(boardId).min(1),
    watchSeconds: z.number().min(0).max(MAX_WATCH_SECONDS).optional(),
    hours: z
      .object({ from: minute, to: minute })
      .refine(({ from, to }) => from !== to, 'is empty')
      .optional(),
  }),
  /** The latest ones and all that are unfinished, newest first. */
  'rollouts.list': none,
  'rollouts.get': rollout,
  /** `retry` and `back` start another rollout, and answer with that. */
  'rollouts.act': rollout.extend({ action: z.enum(['pause', 'resume', 'cancel', 'retry', 'back']) }),
};

export interface RolloutResults {
  'updates.library': FirmwareImage[];
  'updates.addImage': FirmwareImage;
  'updates.addBuild': FirmwareImage;
  'updates.history': UpdateRecord[];
  'rollouts.start': RolloutDetail;
  'rollouts.list': Rollout[];
  'rollouts.get': RolloutDetail;
  'rollouts.act': RolloutDetail;
}
