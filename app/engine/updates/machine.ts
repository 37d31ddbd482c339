import { TRIAL_MS } from '../../../firmware/protocol/constants.ts';
import type { Rollback, Status } from '../../../firmware/protocol/records.ts';
import { ADVICE, fillIn } from '../../api/advice.ts';
import { HEAP_READINGS, heapLoss } from './heap-loss.ts';
import { type FreeHeap, type ImageName, isCommitted, NO_ATTEMPT, type Target } from './target.ts';

/** An image that never reconnects is rolled back when its trial ends, and the board then reboots. */
export const RETURN_WAIT_MS = TRIAL_MS + 60_000;
/** A watch that would outlast the trial goes on with the image confirmed. */
const LATEST_CONFIRMATION_MS = TRIAL_MS - 2 * 60_000;
export const MAX_BREAKS = 8;

type Sighting = Pick<
  Status,
  'bootId' | 'imageSha256' | 'version' | 'onTrial' | 'rollback' | 'crash' | 'storage'
>;

export type TargetEvent =
  | { type: 'admitted'; wave: number; watchMs: number; from: ImageName }
  | { type: 'sent'; bytes: number }
  | { type: 'finishing'; before: NonNullable<Target['before']> }
  | { type: 'activated' }
  /** By a pause, the hours or a busy board. */
  | { type: 'put-off' }
  | { type: 'link-broke' }
  | { type: 'refused'; reason: string }
  | { type: 'dropped'; reason: string }
  | { type: 'seen'; status: Sighting }
  /** Time for which the app was awake, and the board was in reach or not. */
  | { type: 'time'; ms: number; inReach: boolean }
  /** The computer slept or lost its network, or the engine was not running. */
  | { type: 'app-away' }
  | { type: 'heap'; free: FreeHeap };

/** The whole life of one board's update. Gives the same object if the event changes nothing. */
export function advance(target: Target, event: TargetEvent): Target {
  const change = changeFor(target, event);
  return change ? { ...target, ...change } : target;
}

/** What to ask of a board that has come up on the image. */
export function nextRequest(
  target: Target,
  onTrial: boolean,
  uptimeMs: number,
): 'heap' | 'confirm' | 'reject' | null {
  if (target.step === 'rejecting') return 'reject';
  if (target.step !== 'watching') return null;
  const { watchMs, watchedMs, heapReadings } = target;
  if (isWatched(target)) return onTrial ? 'confirm' : null;
  if (watchedMs >= (watchMs * (heapReadings.length + 1)) / HEAP_READINGS) return 'heap';
  return onTrial && uptimeMs > LATEST_CONFIRMATION_MS ? 'confirm' : null;
}

type Change = Partial<Target> | null;

function changeFor(target: Target, event: TargetEvent): Change {
  const { step } = target;
  switch (event.type) {
    case 'admitted': {
      const { wave, watchMs, from } = event;
      return step === 'waiting' ? { step: 'sending', wave, watchMs, from, reason: null } : null;
    }
    case 'sent':
      return { sentBytes: target.sentBytes + event.bytes, breaks: event.bytes > 0 ? 0 : target.breaks };
    case 'finishing':
      return step === 'sending' ? { ...NO_ATTEMPT, step: 'rebooting', before: event.before } : null;
    case 'activated':
      return { activated: true };
    case 'put-off':
      return step === 'sending' ? { step: 'waiting' } : null;
    case 'link-broke':
      return step === 'sending' ? afterBreak(target) : null;
    case 'refused':
      return { step: 'failed', reason: event.reason };
    case 'dropped':
      return { step: 'dropped', reason: event.reason };
    case 'seen':
      return event.status.imageSha256 === target.to.sha256
        ? onImage(target, event.status)
        : offImage(target, event.status);
    case 'time':
      return isCommitted(target) ? afterTime(target, event.ms, event.inReach) : null;
    case 'app-away':
      return isCommitted(target) && !target.appWasAway ? { appWasAway: true } : null;
    case 'heap':
      return step === 'watching' ? afterReading(target, event.free) : null;
  }
}

function isWatched({ watchMs, heapReadings }: Target): boolean {
  return watchMs === 0 || heapReadings.length >= HEAP_READINGS;
}

function afterBreak({ breaks }: Target): Change {
  if (breaks + 1 < MAX_BREAKS) return { step: 'waiting', breaks: breaks + 1 };
  return { step: 'failed', reason: `The update broke off ${MAX_BREAKS} times without getting any further.` };
}

function afterTime({ step, watchedMs, unseenMs }: Target, ms: number, inReach: boolean): Change {
  if (inReach) return step === 'watching' ? { watchedMs: watchedMs + ms, unseenMs: 0 } : null;
  if (unseenMs + ms < RETURN_WAIT_MS) return { unseenMs: unseenMs + ms };
  return { step: 'missing', reason: 'The board has not come back since it restarted.' };
}

function afterReading(target: Target, free: FreeHeap): Change {
  const heapReadings = [...target.heapReadings, free];
  const loss = heapReadings.length === HEAP_READINGS && heapLoss(target.before?.heap, heapReadings);
  return loss ? { step: 'rejecting', reason: loss, heapReadings } : { heapReadings };
}

/** "Updated" is said only of a board that runs that very image and has kept it. */
function onImage(target: Target, { bootId, onTrial, crash, storage }: Sighting): Change {
  const { step, before, trialBootId } = target;
  if (step === 'waiting' && !before && !onTrial) return { step: 'skipped' };
  if (step === 'waiting' || step === 'rebooting' || step === 'missing') {
    const running = { trialBootId: bootId, unseenMs: 0 };
    return before?.storageReady && storage !== 'ready'
      ? { ...running, step: 'rejecting', reason: ADVICE.update.unmounted }
      : { ...running, step: 'watching', reason: null };
  }
  if ((step === 'watching' || step === 'updated') && crash && bootId !== trialBootId) {
    return { step: 'failed', reason: fillIn(ADVICE.update['crashed-later'], crash.summary) };
  }
  if (onTrial) return null;
  if (step === 'rejecting')
    return { step: 'failed', reason: `${target.reason ?? ''} The image was already confirmed.` };
  return step === 'watching' && isWatched(target) ? { step: 'updated' } : null;
}

function offImage(target: Target, status: Sighting): Change {
  const { step, before, activated, trialBootId } = target;
  const rollback = status.rollback?.sha256 === target.to.sha256 ? status.rollback : null;
  const backOn = fillIn(ADVICE.update['back-on'], status.version);
  if (step === 'updated')
    return rollback && { step: 'rolled-back', reason: `${causeOf(rollback, target)} ${backOn}` };
  if (step === 'rejecting') return { step: 'rolled-back', reason: `${target.reason ?? ''} ${backOn}` };
  if (!isCommitted(target) && step !== 'missing' && !(step === 'waiting' && before)) return null;

  // The same boot: it is finishing a turn, or never heard that it should start the image.
  if (status.bootId === before?.bootId) return step === 'waiting' || activated ? null : afterBreak(target);
  if (rollback) {
    const blameless = rollback.cause === 'power' || (rollback.cause === 'unconfirmed' && target.appWasAway);
    if (blameless && !target.retried) return { ...NO_ATTEMPT, step: 'waiting', retried: true, reason: null };
    return { step: 'rolled-back', reason: `${causeOf(rollback, target)} ${backOn}` };
  }
  if (trialBootId) return { step: 'failed', reason: `The board was given ${status.version} by other means.` };
  return { ...NO_ATTEMPT, reason: null, ...afterBreak(target) };
}

function causeOf({ cause, detail }: Rollback, { appWasAway, trialBootId }: Target): string {
  if (cause === 'crash') return fillIn(ADVICE.update.crashed, detail);
  if (cause === 'power') return ADVICE.update.power;
  if (appWasAway) return ADVICE.update['app-away'];
  return trialBootId ? `${ADVICE.update['out-of-reach']} ${detail}` : ADVICE.update['never-back'];
}
