import { type ErrorCode, FleetError } from '../api/errors.ts';
import { logTrouble } from './log.ts';

/** Losing a board or stopping is routine, a board's fault shows in its status, and the store reports a full disk or damage once for all. */
const UNREMARKABLE: ErrorCode[] = ['offline', 'faulty', 'engine-gone', 'disk-full', 'database-damaged'];

const watched = new WeakSet<Promise<unknown>>();

/** For work that nobody awaits. A failure goes to the engine's log, once however many asked for the work. */
export function inBackground(what: string, work: Promise<unknown>): void {
  if (watched.has(work)) return;
  watched.add(work);
  work.catch((error: unknown) => {
    if (error instanceof FleetError && UNREMARKABLE.includes(error.code)) return;
    if (error instanceof Error && error.name === 'AbortError') return;
    logTrouble(`${what} failed:`, error);
  });
}
