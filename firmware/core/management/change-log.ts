import { BoardError } from '../../protocol/errors.ts';
import type { Board } from '../board/board.ts';
import { randomHex } from '../board/crypto.ts';

/** Bounds the RAM that the names of removed files can take. */
const MAX_PATHS = 1000;

/** When each file last changed. A cursor names a moment of this log, and means nothing to another boot's. */
export class ChangeLog {
  readonly #paths = new Map<string, { changed: number; replaced: number }>();
  #id = '';
  #seq = 0;

  constructor({ events, host }: Board) {
    const begin = (): void => {
      this.#id = randomHex(host, 8);
      this.#paths.clear();
    };
    begin();
    events.on('file-changed', ({ path, appended }) => {
      if (this.#paths.size >= MAX_PATHS) begin();
      const changed = ++this.#seq;
      this.#paths.set(path, {
        changed,
        replaced: appended ? (this.#paths.get(path)?.replaced ?? 0) : changed,
      });
    });
  }

  get cursor(): string {
    return `${this.#id}.${this.#seq}`;
  }

  /** `replaced` files were written or removed; the others were only appended to. */
  since(cursor: string): { replaced: string[]; appended: string[] } {
    const [id, seq] = cursor.split('.');
    if (id !== this.#id) throw new BoardError('conflict', 'The board no longer knows that cursor.');
    const replaced: string[] = [];
    const appended: string[] = [];
    for (const [path, last] of this.#paths) {
      if (last.changed > Number(seq)) (last.replaced > Number(seq) ? replaced : appended).push(path);
    }
    return { replaced, appended };
  }
}
