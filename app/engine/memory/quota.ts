import { ADVICE, fillIn } from '../../api/advice.ts';
import { FleetError } from '../../api/errors.ts';
import { FLASH_SIZE } from '../../formats/partition-table.ts';
import { Allowance } from '../allowance.ts';

const MEGABYTE = 1024 * 1024;
/** A first sync of the fullest board fits, and then a whole flash each hour. */
const BYTES = { burst: 4 * FLASH_SIZE, perSecond: FLASH_SIZE / 3600 };
/** A look at the files, or a version, takes about this much room beside its content. */
const ROW_BYTES = 1024;
/** A version is read and hashed whole, however little of it is new. */
const WHOLE_FILE_SHARE = 1 / 256;
const MAX_HISTORY_GROWTH = 1024 * MEGABYTE;
/** Of the database's time. A small change to a long file or conversation takes far more than its bytes tell. */
const TIME = { share: 1 / 4, burstMs: 5000 };

/** Of all a board's stored versions. */
export interface HistorySize {
  versions: number;
  bytes: number;
  /** What it had come to when the user last let it grow on. */
  acceptedBytes: number;
}

/** A sound board comes to this too, in time. */
export class SyncPaused extends FleetError {
  constructor() {
    super('faulty', fillIn(ADVICE.board['sync-paused'], MAX_HISTORY_GROWTH / MEGABYTE / 1024));
  }
}

/** How much of one board's files is fetched unasked, so that a board that never stops writing cannot fill the disk. */
export class Quota {
  readonly #allowance = new Allowance(BYTES);
  #historyBytes: number;
  #acceptedBytes: number;
  #isAskedFor = false;
  /** When the board will have earned the time that it has had. */
  #earnedAt = 0;

  constructor({ versions, bytes, acceptedBytes }: HistorySize) {
    this.#historyBytes = versions * ROW_BYTES + bytes;
    this.#acceptedBytes = acceptedBytes;
  }

  get #isPaused(): boolean {
    return this.#historyBytes - this.#acceptedBytes > MAX_HISTORY_GROWTH;
  }

  /** A sync that the user asks for starts with a full allowance, and ends a pause. It then gives the size accepted. */
  begin(isAskedFor: boolean): number | null {
    this.#isAskedFor = isAskedFor;
    if (isAskedFor) this.#allowance.give(BYTES.burst);
    this.spend(ROW_BYTES);
    return isAskedFor && this.#isPaused ? (this.#acceptedBytes = this.#historyBytes) : null;
  }

  /** Before the bytes are fetched, as a board may go on sending what never matches its hash. */
  spend(bytes: number): void {
    if (this.#allowance.take(bytes)) return;
    throw new FleetError('faulty', fillIn(ADVICE.board['sync-held'], FLASH_SIZE / MEGABYTE));
  }

  /** Before the first `kept` bytes of a file are read again, and the rest fetched. */
  spendOnFile(size: number, kept: number): void {
    if (!this.#isAskedFor && this.#isPaused) throw new SyncPaused();
    this.spend(ROW_BYTES + size - kept + kept * WHOLE_FILE_SHARE);
  }

  /** For bytes that were paid for and never came, as the link was lost. */
  refund(bytes: number): void {
    this.#allowance.give(bytes);
  }

  stored(bytes: number, workMs: number, now = performance.now()): void {
    this.#historyBytes += ROW_BYTES + bytes;
    this.#earnedAt = Math.max(this.#earnedAt, now - workMs) + workMs / TIME.share;
  }

  /** How long the next sync that nobody asked for has to wait. */
  restMs(now = performance.now()): number {
    return Math.max(0, this.#earnedAt - now - TIME.burstMs / TIME.share);
  }
}
