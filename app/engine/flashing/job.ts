import { FleetError, toErrorData } from '../../api/errors.ts';
import type { FlashAction } from '../../api/flashing.ts';
import type { Loader } from '../drivers/loader/loader.ts';
import { unplugged } from '../drivers/serial/port-errors.ts';
import type { Loan } from '../drivers/serial/ports.ts';
import type { Services } from '../feature.ts';
import type { Backups } from './backups.ts';
import type { Meter } from './meter.ts';

const ATTEMPTS = 3;

/** One action on one port. */
export interface Job {
  services: Services;
  backups: Backups;
  action: FlashAction;
  loan: Loan;
  meter: Meter;
  /** Known once the loader has answered. From then on, no other board is accepted on the port. */
  boardId?: string;
  notes: Set<string>;
}

export interface Session extends Job {
  loader: Loader;
  boardId: string;
}

/**
 * Runs `work` in the board's loader, and starts the app afterwards. If the link fails, the port is found again
 * and the work starts over, just as when the user runs it again: so it must hold nothing from an earlier try.
 */
export async function inLoader<Result>(
  job: Job,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  // esptool-js is large, and most commands never flash.
  const { Loader } = await import('../drivers/loader/loader.ts');
  const { loan, meter } = job;
  for (let attempt = 1; ; attempt++) {
    meter.begin('connecting');
    const port = loan.port.closed || attempt > 1 ? await loan.reopen() : loan.port;
    const loader = new Loader(port);
    // The port can vanish before the last answer, and by then all has been verified.
    const leave = (): Promise<void> => loader.leave().catch(() => undefined);
    try {
      const boardId = await loader.enter(attempt === 1);
      if ((job.boardId ??= boardId) !== boardId) {
        throw new FleetError('conflict', `${port.path} now has another board. Plug ${job.boardId} back in.`);
      }
      const result = await work({ ...job, loader, boardId });
      await leave();
      return result;
    } catch (error) {
      if (toErrorData(error).code === 'faulty') throw error;
      const linkFailed = port.closed || !(error instanceof FleetError);
      if (linkFailed && attempt < ATTEMPTS) continue;
      const cause = port.closed ? unplugged(port.path) : error;
      await leave();
      if (cause instanceof FleetError) throw cause;
      const remedy = 'Try again with another cable, or without the hub.';
      throw new FleetError(
        'offline',
        `${port.path}: ${toErrorData(cause).message.replace(/\.$/, '')}. ${remedy}`,
      );
    }
  }
}

/** The board's id, for after `inLoader`. */
export function idOf({ boardId }: Job): string {
  if (boardId === undefined) throw new Error('The loader has not answered yet.');
  return boardId;
}
