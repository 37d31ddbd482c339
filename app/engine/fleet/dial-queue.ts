import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';

const CONCURRENCY = 64;
/** A new engine makes this many calls at once, and holds the rest for a moment. */
const FIRST_CALLS = 16;
const LONGEST_START_MS = 1000;
/** A call that nobody answers costs nothing, so it soon gives up its place. */
const HOLD_MS = 250;
const LATE_MS = 50;

/** Spreads out a fleet's handshakes, so that they neither swamp the Wi-Fi nor starve live links of time. */
export class DialQueue {
  readonly #queue = new PQueue({ concurrency: CONCURRENCY });
  readonly #opened = Promise.withResolvers<null>();
  #calls = 0;

  constructor() {
    this.openAfter(LONGEST_START_MS);
  }

  /** Until someone asks for the fleet, calling all of it would only slow a window's start or a job on one board. */
  openAfter(ms: number): void {
    setTimeout(this.#opened.resolve, ms, null).unref();
  }

  /** Resolves when it is the caller's turn, with the function to call when done. */
  async enter(urgent: boolean): Promise<() => void> {
    if (++this.#calls > FIRST_CALLS) await this.#opened.promise;
    return new Promise((grant) => {
      void this.#queue.add(() => hold(new Promise(grant)), { priority: Number(urgent) });
    });
  }
}

/**
 * A late timer means that it is the engine that calls are waiting for, as on a busy computer. More of them would
 * make all miss their deadlines together and start over, so the place is kept.
 */
async function hold(done: Promise<void>): Promise<void> {
  const isDone = done.then(() => true);
  for (;;) {
    const lateAt = performance.now() + HOLD_MS + LATE_MS;
    if (await Promise.race([isDone, sleep(HOLD_MS, false, { ref: false })])) return;
    if (performance.now() < lateAt) return;
  }
}
