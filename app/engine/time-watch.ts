import { EventEmitter } from 'node:events';

const CHECK_MS = 500;
/** A time server's corrections are smaller. */
const JUMP_MS = 5000;
/** Longer than a busy computer holds a process up. */
const STANDSTILL_MS = 15_000;

/**
 * Notices when the clock has been set, or the computer has slept. On some systems the timers' clock stands still
 * during sleep, which then looks like a jump; on the others it runs on, while the process does not.
 */
export class TimeWatch extends EventEmitter<{ leap: [] }> {
  #last = { wall: Date.now(), steady: performance.now() };
  readonly #timer = setInterval(() => this.check(), CHECK_MS).unref();

  /** For whatever may be the first to run after a leap, and must not act on what was true before it. */
  check(): boolean {
    const [before, now] = [this.#last, { wall: Date.now(), steady: performance.now() }];
    this.#last = now;
    const passedMs = now.steady - before.steady;
    const hasLeapt = passedMs > STANDSTILL_MS || Math.abs(now.wall - before.wall - passedMs) > JUMP_MS;
    if (hasLeapt) this.emit('leap');
    return hasLeapt;
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
