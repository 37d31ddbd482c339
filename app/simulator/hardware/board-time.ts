const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

interface Alarm {
  dueAt: number;
  ring: () => void;
  timeout?: NodeJS.Timeout;
}

/** Time as one board lives it: it passes as real time does, and a test can skip ahead. */
export class BoardTime {
  readonly #alarms = new Set<Alarm>();
  readonly #epochShift: number;
  #skipped = 0;

  constructor(startEpochMs?: number) {
    this.#epochShift = startEpochMs === undefined ? 0 : startEpochMs - Date.now();
  }

  /** Milliseconds from an arbitrary start, never going back. */
  now(): number {
    return performance.now() + this.#skipped;
  }

  /** What a time server would say. */
  epochMs(): number {
    return Math.floor(Date.now() + this.#epochShift + this.#skipped);
  }

  /** Gives the function that cancels the alarm. */
  after(ms: number, ring: () => void): () => void {
    const alarm: Alarm = { dueAt: this.now() + ms, ring };
    this.#alarms.add(alarm);
    this.#arm(alarm);
    return () => this.#remove(alarm);
  }

  /** Stops at each alarm on the way, and lets the board act on it. */
  async advance(ms: number, settle: () => Promise<void>): Promise<void> {
    let left = ms;
    for (;;) {
      await settle();
      const [next] = [...this.#alarms].sort((a, b) => a.dueAt - b.dueAt);
      const step = next ? Math.max(0, next.dueAt - this.now()) : Infinity;
      this.#skip(Math.min(step, left));
      if (!next || step > left) return;
      left -= step;
      this.#ring(next);
    }
  }

  #skip(ms: number): void {
    this.#skipped += ms;
    for (const alarm of this.#alarms) this.#arm(alarm);
  }

  #arm(alarm: Alarm): void {
    clearTimeout(alarm.timeout);
    const wait = Math.min(Math.max(0, Math.ceil(alarm.dueAt - this.now())), LONGEST_TIMEOUT_MS);
    // Node's timers can be a millisecond early.
    alarm.timeout = setTimeout(() => (this.now() < alarm.dueAt ? this.#arm(alarm) : this.#ring(alarm)), wait);
  }

  #ring(alarm: Alarm): void {
    this.#remove(alarm);
    alarm.ring();
  }

  #remove(alarm: Alarm): void {
    clearTimeout(alarm.timeout);
    this.#alarms.delete(alarm);
  }
}
