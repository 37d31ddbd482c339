/**
 * `pulledCable` counts frames from the computer, and takes the power too. `shortRead` counts packets read, and
 * loses the end of one. `failedBlock` and `wrongBits` count blocks written: the first is refused, along with the
 * rest of its stream, and the second is accepted and stored wrongly.
 */
export type LoaderFault = 'pulledCable' | 'shortRead' | 'failedBlock' | 'wrongBits';

/** What a board's loader has been told to get wrong. */
export class LoaderFaults {
  readonly #plans = new Map<LoaderFault, { after: number; times: number }>();
  /** How often each fault could have struck, and how often it did. */
  readonly chances = { pulledCable: 0, shortRead: 0, failedBlock: 0, wrongBits: 0 };
  readonly struck = { ...this.chances };

  /** Strikes at the `count`th chance from now, and at the `times - 1` that follow. */
  plan(fault: LoaderFault, count: number, times = 1): void {
    this.#plans.set(fault, { after: this.chances[fault] + count - 1, times });
  }

  strikes(fault: LoaderFault): boolean {
    const chance = ++this.chances[fault];
    const { after = 0, times = 0 } = this.#plans.get(fault) ?? {};
    const due = chance > after && chance <= after + times;
    if (due) this.struck[fault]++;
    return due;
  }
}
