import type { Stop } from './events.ts';

export class CancelledError extends Error {
  constructor() {
    super('Cancelled.');
  }
}

/** QuickJS has no AbortController. Work that is given one rejects with `CancelledError`. */
export class Cancellation {
  readonly #listeners = new Set<() => void>();
  #cancelled = false;

  get cancelled(): boolean {
    return this.#cancelled;
  }

  cancel(): void {
    this.#cancelled = true;
    const listeners = [...this.#listeners];
    this.#listeners.clear();
    for (const listener of listeners) listener();
  }

  throwIfCancelled(): void {
    if (this.#cancelled) throw new CancelledError();
  }

  /** Not called for a cancellation that has already happened. */
  onCancel(listener: () => void): Stop {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}
