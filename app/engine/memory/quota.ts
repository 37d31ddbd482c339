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
const MAX_HISTORY_BYTES = 1024 * MEGABYTE;
const REMEDY = 'Nothing stored is lost, and "Sync now" or `mimifleet sync` still fetches them.';

/** How much of one board's files is fetched unasked, so that a board that never stops writing cannot fill the disk. */
export class Quota {
  readonly #allowance = new Allowance(BYTES);
  #historyBytes: number;
  #isAskedFor = false;

  constructor({ versions, bytes }: { versions: number; bytes: number }) {
    this.#historyBytes = versions * ROW_BYTES + bytes;
  }

  /** A sync that the user asks for starts with a full allowance, and takes no notice of the history's size. */
  begin(isAskedFor: boolean): void {
    this.#isAskedFor = isAskedFor;
    if (isAskedFor) this.#allowance.give(BYTES.burst);
    this.spend(ROW_BYTES);
  }

  /** Before the bytes are fetched, as a board may go on sending what never matches its hash. */
  spend(bytes: number): void {
    if (!this.#isAskedFor && this.#historyBytes > MAX_HISTORY_BYTES) {
      const limit = `${MAX_HISTORY_BYTES / MEGABYTE} MB`;
      throw new FleetError(
        'faulty',
        `The history of its files is over ${limit}, so they no longer sync unasked. ${REMEDY}`,
      );
    }
    if (this.#allowance.take(bytes)) return;
    const limit = `${FLASH_SIZE / MEGABYTE} MB an hour`;
    throw new FleetError(
      'faulty',
      `Its files change by more than ${limit}, so their sync is held back. ${REMEDY}`,
    );
  }

  /** Before the first `kept` bytes of a file are read again, and the rest fetched. */
  spendOnFile(size: number, kept: number): void {
    this.spend(ROW_BYTES + size - kept + kept * WHOLE_FILE_SHARE);
  }

  stored(bytes: number): void {
    this.#historyBytes += ROW_BYTES + bytes;
  }
}
