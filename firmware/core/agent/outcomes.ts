import type { TurnOutcome } from '../../protocol/records.ts';

const MAX_TURNS = 32;
const MAX_CHARACTERS = 32 * 1024;

/** How the latest turns ended. */
export class Outcomes {
  readonly #outcomes = new Map<string, TurnOutcome>();

  get(turnId: string): TurnOutcome | undefined {
    return this.#outcomes.get(turnId);
  }

  add(turnId: string, outcome: TurnOutcome): void {
    let room = MAX_CHARACTERS;
    for (const [age, [id, older]] of [...this.#outcomes].reverse().entries()) {
      if (older.type === 'done') room -= older.reply.length;
      if (room < 0 || age + 1 >= MAX_TURNS) this.#outcomes.delete(id);
    }
    this.#outcomes.set(turnId, outcome);
  }
}
