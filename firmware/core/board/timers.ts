import type { Host } from '../host.ts';
import { CancelledError, type Cancellation } from './cancellation.ts';
import type { Events, Stop } from './events.ts';
import type { Log } from './log.ts';

interface Timer {
  dueMs: number;
  run: () => void;
}

/** Hosts count a wait in 32 bits. */
const LONGEST_WAIT_MS = 3_600_000;

/** Any number of timers, by uptime, on the host's one wake-up. */
export class Timers {
  readonly #host: Host;
  readonly #log: Log;
  readonly #timers = new Set<Timer>();
  #wakeMs = Infinity;

  constructor(host: Host, events: Events, log: Log) {
    this.#host = host;
    this.#log = log;
    events.on('timer', () => this.#runDue());
  }

  /** With 0, runs after the events that are already waiting. */
  after(ms: number, run: () => void): Stop {
    const timer = { dueMs: this.#host.system.uptimeMs() + ms, run };
    this.#timers.add(timer);
    this.#arm();
    return () => {
      if (this.#timers.delete(timer)) this.#arm();
    };
  }

  sleep(ms: number, cancellation?: Cancellation): Promise<void> {
    return new Promise((resolve, reject) => {
      cancellation?.throwIfCancelled();
      const stopTimer = this.after(ms, () => {
        stopListening?.();
        resolve();
      });
      const stopListening = cancellation?.onCancel(() => {
        stopTimer();
        reject(new CancelledError());
      });
    });
  }

  #runDue(): void {
    const now = this.#host.system.uptimeMs();
    const due = [...this.#timers].filter((timer) => timer.dueMs <= now).sort((a, b) => a.dueMs - b.dueMs);
    for (const timer of due) {
      try {
        if (this.#timers.delete(timer)) timer.run();
      } catch (error) {
        this.#log.fault('timer', error);
      }
    }
    this.#wakeMs = Infinity;
    this.#arm();
  }

  #arm(): void {
    let next = Infinity;
    for (const { dueMs } of this.#timers) next = Math.min(next, dueMs);
    if (next === this.#wakeMs) return;
    this.#wakeMs = next;
    const wait = Math.ceil(next - this.#host.system.uptimeMs());
    this.#host.timer.wakeAfter(Math.min(Math.max(wait, 0), LONGEST_WAIT_MS));
  }
}
