import type { Board } from '../../api/records.ts';

/** Longer than the longest rest before a faulty board is called again. */
const SHOWN_MS = 60_000;

/** The last limit that a board went past, for as long as that is news. */
export class Conduct {
  problem: Board['problem'] = null;
  #expiry: NodeJS.Timeout | undefined;

  note(message: string, onChange: () => void): void {
    const isNews = message !== this.problem?.message;
    this.problem = { code: 'faulty', message };
    this.#expiry ??= setTimeout(() => {
      this.problem = null;
      onChange();
    }, SHOWN_MS).unref();
    this.#expiry.refresh();
    if (isNews) onChange();
  }
}
