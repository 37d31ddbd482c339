/** Timers count whole milliseconds. Always rounding up would double a 2 ms round trip, so waits go to the nearest. */
export const TIMER_SLACK_MS = 0.5;

/** Runs steps in order, each at its time. A step that is due, with none ahead of it, runs at once. */
export class DelayQueue {
  readonly #steps: { dueAt: number; run: () => void }[] = [];
  #timer: NodeJS.Timeout | undefined;
  #held = false;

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
    for (let step = this.#steps[0]; step && !this.#held; step = this.#steps[0]) {
      const wait = step.dueAt - performance.now();
      if (wait > TIMER_SLACK_MS) {
        this.#timer = setTimeout(() => this.#drain(), Math.round(wait));
        return;
      }
      this.#steps.shift();
      step.run();
    }
  }
}
