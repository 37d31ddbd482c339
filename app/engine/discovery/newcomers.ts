import PQueue from 'p-queue';
import { Allowance } from '../allowance.ts';
import { inBackground } from '../background.ts';
import { MAX_REMEMBERED, remember } from './remember.ts';
import type { Sighting } from './service-records.ts';

/** Each takes a socket, and macOS allows a process 256. */
const CHECKS_AT_ONCE = 64;
/** One sender may speak for a fleet, as a reflector and the simulator do. */
const BOARDS = { burst: 5000, perSecond: 1 };
const BOARDS_NOT_THERE = { burst: 100, perSecond: 0.1 };

interface Sender {
  checks: PQueue;
  /** The latest sighting of each board that waits for its check. */
  waiting: Map<string, Sighting>;
  boards: Allowance;
  notThere: Allowance;
}

/** Lets in the boards that mDNS names for the first time, so that a sender of false ones keeps no other's out. */
export class Newcomers {
  readonly #senders = new Map<string, Sender>();
  readonly #admit: (sighting: Sighting) => Promise<boolean>;
  #waiting = 0;

  /** `admit` lists a board, and says whether it answered. */
  constructor(admit: (sighting: Sighting) => Promise<boolean>) {
    this.#admit = admit;
  }

  add(sighting: Sighting, from: string): void {
    const { checks, waiting, boards, notThere } = this.#sender(from);
    const { id } = sighting;
    if (waiting.has(id)) return void waiting.set(id, sighting);
    if (waiting.size >= BOARDS.burst || this.#waiting >= MAX_REMEMBERED) return;
    waiting.set(id, sighting);
    this.#waiting++;
    const check = async (): Promise<void> => {
      const latest = waiting.get(id) ?? sighting;
      waiting.delete(id);
      this.#waiting--;
      if (notThere.take(1) && boards.take(1) && (await this.#admit(latest))) notThere.give(1);
    };
    inBackground('Checking a new board', checks.add(check));
  }

  #sender(address: string): Sender {
    return (
      this.#senders.get(address) ??
      remember(this.#senders, address, {
        checks: new PQueue({ concurrency: CHECKS_AT_ONCE }),
        waiting: new Map(),
        boards: new Allowance(BOARDS),
        notThere: new Allowance(BOARDS_NOT_THERE),
      })
    );
  }
}
