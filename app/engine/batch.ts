import { inBackground } from './background.ts';

/** Gathers items and hands them over together, at most `delayMs` after the first. */
export class Batch<Item> {
  readonly #what: string;
  readonly #delayMs: number;
  readonly #handOver: (items: Item[]) => void | Promise<void>;
  #items: Item[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(what: string, delayMs: number, handOver: (items: Item[]) => void | Promise<void>) {
    this.#what = what;
    this.#delayMs = delayMs;
    this.#handOver = handOver;
  }

  add(item: Item): void {
    this.#items.push(item);
    this.#timer ??= setTimeout(() => inBackground(this.#what, this.flush()), this.#delayMs).unref();
  }

  /** Hands over now: everything, or only the items that are `wanted`. */
  async flush(wanted: (item: Item) => boolean = () => true): Promise<void> {
    const due = this.#items.filter(wanted);
    this.#items = this.#items.filter((item) => !wanted(item));
    if (this.#items.length === 0) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    }
    if (due.length > 0) await this.#handOver(due);
  }
}
