/** Timers count whole milliseconds. Waits go to the nearest, so that they are not late on average. */
export const TIMER_SLACK_MS = 0.5;

/** How much later than asked a timer may fire. */
const TIMER_OVERSHOOT_MS = 2;

/** Runs steps in order, each at its time. A step that is due, with none ahead of it, runs at once. */
export class DelayQueue {
  readonly #steps: { dueAt: number; run: () => void }[] = [];
  #timer: NodeJS.Timeout | undefined;
  #poll: NodeJS.Immediate | undefined;
  #held = false;
  readonly #exact: boolean;

  /** An `exact` queue polls through the end of each wait, as timers would add half again to USB's round trip. */
  constructor(exact = false) {
    this.#exact = exact;
  }

  /** `dueAt` is on the scale of `performance.now()`. */
  push(dueAt: number, run: () => void): void {
    this.#steps.push({ dueAt, run });
    if (this.#steps.length === 1) this.#drain();
  }

  setHeld(held: boolean): void {
    this.#held = held;
    this.#drain();
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#steps.length = 0;
  }

  #drain(): void {
    clearTimeout(this.#timer);
    clearImmediate(this.#poll);
    for (let step = this.#steps[0]; step && !this.#held; step = this.#steps[0]) {
      const wait = step.dueAt - performance.now();
      if (wait > (this.#exact ? 0 : TIMER_SLACK_MS)) {
        const asleep = this.#exact ? wait - TIMER_OVERSHOOT_MS : wait;
        if (asleep > 0) this.#timer = setTimeout(() => this.#drain(), Math.round(asleep));
        else this.#poll = setImmediate(() => this.#drain());
        return;
      }
      this.#steps.shift();
      step.run();
    }
  }
}
