import type { Host } from '../host.ts';
import type { Stop } from './events.ts';

/** A planned reboot, which waits for work that must not be cut off. */
export class Reboot {
  readonly #host: Host;
  readonly #holds = new Set<object>();
  #pending = false;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Once true, start no new turn. */
  get pending(): boolean {
    return this.#pending;
  }

  /** Delays a planned reboot until the returned function is called. */
  hold(): Stop {
    const hold = {};
    this.#holds.add(hold);
    return () => {
      if (this.#holds.delete(hold) && this.#pending) this.whenIdle();
    };
  }

  whenIdle(): void {
    this.#pending = true;
    if (this.#holds.size === 0) this.#host.system.restart();
  }
}
