/** Runs steps in order, none before its time. A step that is due, with none ahead of it, runs at once. */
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
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#drain(), wait);
        return;
      }
      this.#steps.shift();
      step.run();
    }
  }
}
