import type { HeapFigures } from '../../../firmware/protocol/records.ts';

/** The board has been told to boot the image, so only a later sight of it can settle the matter. */
const COMMITTED_STEPS = ['rebooting', 'watching', 'rejecting'] as const;
/** `missing` counts as failed, but is settled anew if the board returns. */
export const OPEN_STEPS = ['waiting', 'sending', ...COMMITTED_STEPS, 'missing'] as const;

export type Step = (typeof OPEN_STEPS)[number] | 'updated' | 'skipped' | 'rolled-back' | 'failed' | 'dropped';

export interface ImageName {
  sha256: string;
  version: string;
}

export type FreeHeap = Pick<HeapFigures, 'internalFree' | 'psramFree'>;

/** One board's way through a rollout. */
export interface Target {
  boardId: string;
  to: ImageName;
  /** What it ran when its turn came. */
  from: ImageName | null;
  step: Step;
  /** When it reached this step. */
  at: number;
  reason: string | null;
  wave: number | null;
  sentBytes: number;
  /** Broken transfers in a row that got no further. */
  breaks: number;
  /** It has had its second try, after a rollback that said nothing about the image. */
  retried: boolean;
  /** The boot that was told to start the image, and its health then. */
  before: { bootId: string; heap: FreeHeap; storageReady: boolean } | null;
  /** That boot has answered that it will. */
  activated: boolean;
  /** The boot that was first seen to run the image. */
  trialBootId: string | null;
  /** The app could not have reached the board for part of its trial. */
  appWasAway: boolean;
  /** How long the app has looked for it in vain. */
  unseenMs: number;
  watchMs: number;
  watchedMs: number;
  heapReadings: FreeHeap[];
}

export const NO_ATTEMPT = {
  before: null,
  activated: false,
  trialBootId: null,
  appWasAway: false,
  unseenMs: 0,
  watchedMs: 0,
  heapReadings: [],
} satisfies Partial<Target>;

export function newTarget(boardId: string, to: ImageName, at: number): Target {
  const untried = {
    from: null,
    reason: null,
    wave: null,
    sentBytes: 0,
    breaks: 0,
    retried: false,
    watchMs: 0,
  };
  return { boardId, to, step: 'waiting', at, ...untried, ...NO_ATTEMPT };
}

export function isCommitted({ step }: Target): boolean {
  return COMMITTED_STEPS.some((committed) => committed === step);
}

export function isUnderWay(target: Target): boolean {
  return target.step === 'sending' || isCommitted(target);
}

export function hasFailed({ step }: Target): boolean {
  return step === 'rolled-back' || step === 'failed' || step === 'missing';
}
