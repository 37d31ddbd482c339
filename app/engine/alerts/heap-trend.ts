const MINUTE_MS = 60_000;
/** A board that has just started is still opening connections and filling caches. */
const SETTLING_MS = 5 * MINUTE_MS;
const PERIOD_MS = 15 * MINUTE_MS;
/** A quick leak shows over an hour, and a slow one over half a day. */
const PERIODS_PER_STEP = [1, 12];
const STEPS = 4;
const KEPT_PERIODS = 96;
const LEAST_FALL_BYTES = 2048;
/** A leak falls steadily, unlike one large allocation with noise around it. */
const MOST_UNEVEN = 4;

export interface Leak {
  freeBytes: number;
  bytesPerMinute: number;
}

/**
 * Follows one region of one boot by its peaks. Turns and garbage borrow memory and give it back, so the troughs
 * say nothing: only a leak lowers the most that is ever free.
 */
export class HeapTrend {
  readonly #peaks: number[] = [];
  #period = { index: -1, peak: 0 };
  #minute = { index: -1, peak: 0 };
  /** The most that was free during the last whole minute. */
  recentPeak: number | undefined;
  /** Undefined until there is enough to judge by. */
  leak: Leak | null | undefined;

  add(uptimeMs: number, freeBytes: number): void {
    const minute = Math.floor(uptimeMs / MINUTE_MS);
    if (minute !== this.#minute.index) {
      if (this.#minute.index >= 0) this.recentPeak = this.#minute.peak;
      this.#minute = { index: minute, peak: 0 };
    }
    this.#minute.peak = Math.max(this.#minute.peak, freeBytes);

    if (uptimeMs < SETTLING_MS) return;
    const period = Math.floor((uptimeMs - SETTLING_MS) / PERIOD_MS);
    if (period !== this.#period.index) {
      if (period === this.#period.index + 1 && period > 0) this.#close(freeBytes);
      // A rate cannot be taken across a silence.
      else this.#peaks.length = 0;
      this.#period = { index: period, peak: 0 };
    }
    this.#period.peak = Math.max(this.#period.peak, freeBytes);
  }

  #close(freeBytes: number): void {
    if (this.#peaks.push(this.#period.peak) > KEPT_PERIODS) this.#peaks.shift();
    if (this.#peaks.length < STEPS) return;
    const bytesPerMinute = PERIODS_PER_STEP.map((periods) => this.#steadyFall(periods)).find(Boolean);
    this.leak = bytesPerMinute ? { bytesPerMinute, freeBytes: this.recentPeak ?? freeBytes } : null;
  }

  /** In bytes a minute, or 0. */
  #steadyFall(periods: number): number {
    const start = this.#peaks.length - STEPS * periods;
    if (start < 0) return 0;
    const peakOf = (step: number): number =>
      Math.max(...this.#peaks.slice(start + step * periods, start + (step + 1) * periods));
    const falls = Array.from({ length: STEPS - 1 }, (_, step) => peakOf(step) - peakOf(step + 1));
    const isSteady = Math.min(...falls) >= Math.max(LEAST_FALL_BYTES, Math.max(...falls) / MOST_UNEVEN);
    if (!isSteady || this.#hasRecoveredFrom(peakOf(STEPS - 1), start)) return 0;
    return Math.round((peakOf(0) - peakOf(STEPS - 1)) / (((STEPS - 1) * periods * PERIOD_MS) / MINUTE_MS));
  }

  /** A slow sawtooth falls for longer than the window, but has been about this low before, and come back. */
  #hasRecoveredFrom(level: number, before: number): boolean {
    const top = this.#peaks[before] ?? 0;
    return this.#peaks.slice(0, before).some((peak) => peak < (level + top) / 2);
  }
}
