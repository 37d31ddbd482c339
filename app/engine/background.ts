import { FleetError } from '../api/errors.ts';

/** For work that nobody awaits. Losing a board or stopping is routine; anything else goes to the engine's log. */
export function inBackground(what: string, work: Promise<unknown>): void {
  work.catch((error: unknown) => {
    if (error instanceof FleetError && ['offline', 'engine-gone'].includes(error.code)) return;
    if (error instanceof Error && error.name === 'AbortError') return;
    console.error(`${new Date().toISOString()} ${what} failed:`, error);
  });
}
