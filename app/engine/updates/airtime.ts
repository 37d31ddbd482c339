import PQueue from 'p-queue';

const FEWEST_WRITES = 4;
const FIRST_WRITES = 16;
const MOST_WRITES = 256;
/** A write waits for the one before it and for its own flash, 0.7 s in all. Beyond this, it queues for the air. */
const SLOW_WRITE_MS = 1500;

/**
 * Keeps as many writes in the air as the network bears, over all boards: one more for each that is answered
 * promptly, a quarter fewer when they queue. Queues thus stay short, and chat gets through.
 */
export class Airtime {
  readonly #queue = new PQueue({ concurrency: FIRST_WRITES });
  #lastCutAt = -Infinity;

  /** Lower ranks go first, so that boards finish one after another rather than all at the end. */
  send(rank: number, write: () => Promise<unknown>): Promise<void> {
    return this.#queue.add(
      async () => {
        const startedAt = performance.now();
        await write();
        this.#adapt(startedAt);
      },
      { priority: -rank },
    );
  }

  #adapt(startedAt: number): void {
    const queue = this.#queue;
    if (performance.now() - startedAt <= SLOW_WRITE_MS) {
      if (queue.size > 0) queue.concurrency = Math.min(MOST_WRITES, queue.concurrency + 1);
    } else if (startedAt > this.#lastCutAt) {
      this.#lastCutAt = performance.now();
      queue.concurrency = Math.max(FEWEST_WRITES, Math.floor(queue.concurrency * 0.75));
    }
  }
}
