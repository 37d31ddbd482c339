import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';

const CONCURRENCY = 64;
/** An engine is often started for a command on one board, which should not wait behind the fleet. */
const FIRST_CONCURRENCY = 4;
const SLOW_START_MS = 400;
/** A call that nobody answers costs nothing, so it soon gives up its place. */
const HOLD_MS = 250;

/** Spreads out a fleet's handshakes, so that they neither swamp the Wi-Fi nor starve live links of time. */
export class DialQueue {
  readonly #queue = new PQueue({ concurrency: FIRST_CONCURRENCY });

  constructor() {
    void sleep(SLOW_START_MS, undefined, { ref: false }).then(() => (this.#queue.concurrency = CONCURRENCY));
  }

  /** Resolves when it is the caller's turn, with the function to call when done. */
  enter(urgent: boolean): Promise<() => void> {
    return new Promise((grant) => {
      const hold = (): Promise<void> =>
        Promise.race([new Promise<void>(grant), sleep(HOLD_MS, undefined, { ref: false })]);
      void this.#queue.add(hold, { priority: Number(urgent) });
    });
  }
}
