import { setImmediate as nextTurn } from 'node:timers/promises';

/** Timers count whole milliseconds. Waits go to the nearest, so that they are not late on average. */
export const TIMER_SLACK_MS = 0.5;

/** How much later than asked a timer may fire. */
const TIMER_OVERSHOOT_MS = 2;

const NAP_MS = 0.01;
const NAP_OVERSHOOT_MS = 0.15;
const neverNotified = new Int32Array(new SharedArrayBuffer(4));
let nap: Promise<void> | undefined;

/**
 * A wait far shorter than a timer's, shared by all queues. It sleeps, because a process that spins keeps
 * the one that it has just written to from running, which adds a millisecond to the round trip.
 */
function takeNap(): Promise<void> {
  return (nap ??= nextTurn().then(() => {
    nap = undefined;
    Atomics.wait(neverNotified, 0, 0, NAP_MS);
  }));
}

/** Runs steps in order, each at its time. A step that is due, with none ahead of it, runs at once. */
export class DelayQueue {
  readonly #steps: { dueAt: number; run: () => void }[] = [];
  #timer: NodeJS.Timeout | undefined;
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
    for (let step = this.#steps[0]; step && !this.#held; step = this.#steps[0]) {
      const wait = step.dueAt - performance.now();
      if (wait > (this.#exact ? 0 : TIMER_SLACK_MS)) {
        const asleep = this.#exact ? wait - TIMER_OVERSHOOT_MS : wait;
        if (asleep > 0) this.#timer = setTimeout(() => this.#drain(), Math.round(asleep));
        else void (wait > NAP_OVERSHOOT_MS ? takeNap() : nextTurn()).then(() => this.#drain());
        return;
      }
      this.#steps.shift();
      step.run();
    }
  }
}
