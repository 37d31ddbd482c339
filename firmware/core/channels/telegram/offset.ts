import { Saved } from '../../board/saved.ts';
import type { Host } from '../../host.ts';

const STOCK_KEY = ['tg_config', 'update_offset'] as const;

/**
 * The id after the last update that was handled, kept where stock keeps it. It is sent only until Telegram has
 * taken it: after an idle week ids start anew at random, and an old offset would confirm lower ones unseen.
 */
export class UpdateOffset {
  readonly #host: Host;
  readonly #taken: Saved<number>;

  constructor(host: Host) {
    this.#host = host;
    this.#taken = new Saved(host, 'tg_taken');
  }

  toSend(): number | undefined {
    const offset = Number(this.#host.settings.get(...STOCK_KEY, 'i64'));
    return offset > 0 && offset !== this.#taken.read() ? offset : undefined;
  }

  markHandled(updateId: number): void {
    this.#host.settings.set(...STOCK_KEY, 'i64', String(updateId + 1));
  }

  markTaken(offset: number): void {
    this.#taken.write(offset);
  }

  /** Another bot counts its updates from elsewhere. */
  forget(): void {
    this.#host.settings.erase(...STOCK_KEY);
    this.#taken.write(null);
  }
}
