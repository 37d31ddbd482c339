import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { HostEvent, HostEventHandler } from '../../../firmware/core/host.ts';
import { DelayQueue } from '../hardware/delay-queue.ts';
import type { Hardware } from '../hardware/hardware.ts';

interface Delivery {
  event: HostEvent;
  bytes: Uint8Array | undefined;
  claim: (() => boolean) | undefined;
}

/**
 * The script's task, from one boot to the next reset.
 *
 * Host calls are synchronous, yet a paced board must not stall its neighbours. So slow work returns at once
 * and runs up a debt of time: what the script sends afterwards, and its next event, wait until it is paid.
 */
export class ScriptLoop {
  readonly #hardware: Hardware;
  readonly #deliveries: Delivery[] = [];
  readonly #outputs = new DelayQueue();
  readonly #cleanups = new Set<() => void>();
  #handler: HostEventHandler | null = null;
  #draining: Promise<void> | null = null;
  #busyUntil = 0;
  #alive = true;

  constructor(hardware: Hardware) {
    this.#hardware = hardware;
  }

  get alive(): boolean {
    return this.#alive;
  }

  run(handler: HostEventHandler): void {
    this.#handler = handler;
    this.#wake();
  }

  /** `claim` is asked when the event's turn comes, and drops it by saying false. */
  post(event: HostEvent, bytes?: Uint8Array, claim?: () => boolean): void {
    if (!this.#alive) return;
    // A plain copy: a Buffer's `slice` shares memory, which the script would not expect.
    this.#deliveries.push({ event, bytes: bytes && new Uint8Array(bytes), claim });
    this.#wake();
  }

  spend(ms: number): void {
    if (this.#hardware.options.paced) this.#busyUntil = Math.max(this.#busyUntil, performance.now()) + ms;
  }

  /** Does something that the outside can see, once the work before it is paid for. */
  output(effect: () => void): void {
    if (this.#alive) this.#outputs.push(this.#busyUntil, effect);
  }

  /** An alarm in the board's time that a reset cancels. Gives the function that cancels it sooner. */
  after(ms: number, ring: () => void): () => void {
    const cancelAlarm = this.#hardware.time.after(ms, () => {
      cancel();
      ring();
    });
    const cancel = (): void => {
      cancelAlarm();
      this.#cleanups.delete(cancel);
    };
    this.onStop(cancel);
    return cancel;
  }

  onStop(cleanup: () => void): void {
    if (this.#alive) this.#cleanups.add(cleanup);
    else cleanup();
  }

  /** Resolves when no event is waiting. */
  async idle(): Promise<void> {
    await this.#draining;
  }

  stop(): void {
    this.#alive = false;
    this.#deliveries.length = 0;
    this.#outputs.clear();
    for (const cleanup of this.#cleanups) cleanup();
    this.#cleanups.clear();
  }

  #wake(): void {
    if (this.#handler) this.#draining ??= this.#drain(this.#handler);
  }

  async #drain(handler: HostEventHandler): Promise<void> {
    for (;;) {
      // A turn of Node's loop between events lets a light board's promise jobs run, and other boards too.
      await nextTurn();
      const debt = this.#busyUntil - performance.now();
      if (debt > 0 && this.#deliveries.length > 0) await sleep(debt);
      const delivery = this.#deliveries.shift();
      if (!delivery) break;
      if (delivery.claim?.() ?? true) handler(delivery.event, delivery.bytes);
    }
    this.#draining = null;
  }
}
