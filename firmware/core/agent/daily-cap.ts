import type { Board } from '../board/board.ts';
import { Saved } from '../board/saved.ts';
import { TurnFailure } from '../models/failure.ts';

interface Day {
  date: string;
  tokens: number;
  reported?: true;
}

/** Counts the tokens of unattended turns by local day, in NVS, so that a reboot does not start the day anew. */
export class DailyCap {
  readonly #board: Board;
  readonly #saved: Saved<Day>;

  constructor(board: Board) {
    this.#board = board;
    this.#saved = new Saved(board.host, 'daily_tokens');
  }

  requireRoom(): void {
    const cap = this.#board.settings.number('llm.dailyTokenCap');
    const day = this.#today();
    if (cap === 0 || day.tokens < cap) return;
    const message = `Jobs and the heartbeat have used their ${cap} tokens for ${day.date}, and rest until midnight. Raise llm.dailyTokenCap to allow more.`;
    if (!day.reported) {
      this.#board.inbox.notice(message);
      this.#saved.write({ ...day, reported: true });
    }
    throw new TurnFailure('the daily token cap is reached', message);
  }

  spend(tokens: number): void {
    const day = this.#today();
    if (tokens > 0) this.#saved.write({ date: day.date, tokens: day.tokens + tokens });
  }

  /** While the clock is unset, the last known day goes on. */
  #today(): Day {
    const { clock } = this.#board;
    const last = this.#saved.read();
    const now = clock.now();
    const date = now ? clock.local(now).date : (last?.date ?? 'today');
    return last?.date === date ? last : { date, tokens: 0 };
  }
}
