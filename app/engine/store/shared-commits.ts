/** After this long, the queries that have run are committed and answered before the next begins. */
const SHARE_MS = 20;

type Outcome<Failure> = { result: unknown } | Failure;

type Transact = <Result>(work: () => Result) => Result;

interface Waiting<Failure> {
  resolve: (outcome: Outcome<Failure>) => void;
  query: () => unknown;
  /** It cannot run within a transaction. */
  isBare: boolean;
}

/**
 * Runs queries in order, each all or nothing, and answers none before it is on the disk. Those that arrive together
 * share a commit, so that a job on a thousand boards does not wait for the disk a thousand times over.
 */
export class SharedCommits<Failure> {
  readonly #transact: Transact;
  readonly #explain: (error: unknown) => Failure;
  readonly #waiting: Waiting<Failure>[] = [];

  /** `explain` gives a failed query's outcome. It is called before the next one runs. */
  constructor(transact: Transact, explain: (error: unknown) => Failure) {
    this.#transact = transact;
    this.#explain = explain;
  }

  run(query: () => unknown, isBare = false): Promise<Outcome<Failure>> {
    return new Promise((resolve) => {
      if (this.#waiting.push({ query, isBare, resolve }) === 1) setImmediate(() => this.#runSome());
    });
  }

  /** Resolves once the queries that wait now have run. */
  async whenDone(): Promise<void> {
    await this.run(() => undefined, true);
  }

  #runSome(): void {
    const taken: Waiting<Failure>[] = [];
    try {
      const results = this.#waiting[0]?.isBare ? [] : this.#transact(() => this.#runInto(taken));
      taken.forEach(({ resolve }, index) => resolve({ result: results[index] }));
    } catch {
      // All have been undone, and only by itself does each show whether it was the one.
      for (const waiting of taken) this.#runAlone(waiting);
    }
    if (taken.length === 0) for (const waiting of this.#waiting.splice(0, 1)) this.#runAlone(waiting);
    this.#waiting.splice(0, taken.length);
    if (this.#waiting.length > 0) setImmediate(() => this.#runSome());
  }

  #runInto(taken: Waiting<Failure>[]): unknown[] {
    const results: unknown[] = [];
    const end = performance.now() + SHARE_MS;
    for (const waiting of this.#waiting) {
      if (waiting.isBare || performance.now() > end) break;
      taken.push(waiting);
      results.push(waiting.query());
    }
    return results;
  }

  #runAlone({ query, isBare, resolve }: Waiting<Failure>): void {
    try {
      resolve({ result: isBare ? query() : this.#transact(query) });
    } catch (error) {
      resolve(this.#explain(error));
    }
  }
}
