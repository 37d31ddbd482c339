/** A token bucket: `burst` at once, and `perSecond` in the long run. `now` is in milliseconds, on any one clock. */
export class Allowance {
  readonly #burst: number;
  readonly #perSecond: number;
  #left: number;
  #countedAt = 0;

  constructor({ burst, perSecond }: { burst: number; perSecond: number }) {
    this.#burst = burst;
    this.#perSecond = perSecond;
    this.#left = burst;
  }

  /** Takes nothing, and says no, unless there is `cost` left with `reserve` to spare. */
  take(cost: number, now = performance.now(), reserve = 0): boolean {
    this.give((Math.max(0, now - this.#countedAt) * this.#perSecond) / 1000);
    this.#countedAt = now;
    if (this.#left < cost + reserve) return false;
    this.#left -= cost;
    return true;
  }

  give(amount: number): void {
    this.#left = Math.min(this.#burst, this.#left + amount);
  }
}
