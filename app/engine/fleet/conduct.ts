import type { Board, BoardProblem } from '../../api/records.ts';

/** Longer than the longest rest before a faulty board is called again. */
const SHOWN_MS = 60_000;

/** The last limit that a board went past, for as long as that is news. */
export class Conduct {
  problem: Board['problem'] = null;
  #expiry: NodeJS.Timeout | undefined;

  note(problem: NonNullable<Board['problem']>, onChange: () => void): void {
    const isNews = problem.message !== this.problem?.message;
    this.problem = problem;
    this.#expiry ??= setTimeout(() => {
      this.problem = null;
      onChange();
    }, SHOWN_MS).unref();
    this.#expiry.refresh();
    if (isNews) onChange();
  }

  /** Says whether that was the problem. */
  withdraw(code: BoardProblem): boolean {
    if (this.problem?.code !== code) return false;
    this.problem = null;
    return true;
  }
}
