import { setTimeout as sleep } from 'node:timers/promises';

/** Enough for a pairing or a write. A longer call, such as a turn, is taken up again by the next engine. */
const GRACE_MS = 15_000;

/** The calls being answered. One that is cut off when its client leaves could lose a credential, or half a file. */
export class OpenCalls {
  readonly #open = new Set<unknown>();

  async track(answer: unknown): Promise<unknown> {
    this.#open.add(answer);
    try {
      return await answer;
    } finally {
      this.#open.delete(answer);
    }
  }

  async whenAnswered(): Promise<void> {
    await Promise.race([Promise.allSettled(this.#open), sleep(GRACE_MS, undefined, { ref: false })]);
  }
}
