import type { FlashPhase, FlashProgress } from '../../api/flashing.ts';

const REPORT_MS = 250;

/** One port's progress. A new phase is told at once, and steps within one four times a second. */
export class Meter {
  readonly #progress: FlashProgress;
  readonly #tell: (progress: FlashProgress) => void;
  #toldAt = 0;

  constructor(job: Pick<FlashProgress, 'port' | 'action'>, tell: (progress: FlashProgress) => void) {
    this.#progress = { ...job, phase: 'connecting', done: 0, total: 0 };
    this.#tell = tell;
  }

  begin(phase: FlashPhase, total = 0): void {
    Object.assign(this.#progress, { phase, done: 0, total });
    this.#report();
  }

  add(bytes: number): void {
    this.#progress.done += bytes;
    if (performance.now() - this.#toldAt >= REPORT_MS) this.#report();
  }

  #report(): void {
    this.#toldAt = performance.now();
    this.#tell({ ...this.#progress });
  }
}
