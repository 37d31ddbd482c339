import { SCRATCH_PREFIX } from '../../protocol/paths.ts';
import type { Host } from '../host.ts';
import type { Flash } from './flash.ts';
import { concatBytes } from './text.ts';

/** A change that takes more than one write: a draft that replaces `path`, or bytes added at offset `at`. */
export type Change = { path: string; draft: string } | { path: string; at: number; bytes: Uint8Array };

interface Header {
  path: string;
  draft?: string;
  at?: number;
  length: number;
}

const JOURNAL = `${SCRATCH_PREFIX}journal`;
/** Creating a file scans the partition, so records gather in one file until it reaches this size. */
const ROTATE_BYTES = 32 * 1024;
const NEWLINE = 0x0a;

/**
 * SPIFFS can neither replace a file atomically nor truncate one. So a change is recorded in full before it
 * begins, and the next boot completes it. Only the last record can be unfinished. A record is a line of
 * JSON followed by `length` bytes.
 */
export class Journal {
  /** A change that has begun and could not be completed. No other is recorded before it is. */
  unfinished: Change | null = null;
  readonly #host: Host;
  readonly #flash: Flash;
  /** The last record may be torn, or be for a file that is gone, so it must go before any other change. */
  #spoilt = true;

  constructor(host: Host, flash: Flash) {
    this.#host = host;
    this.#flash = flash;
    const last = this.#lastRecord();
    // SPIFFS writes appended bytes before the new size. Any others written over them would be garbled.
    const mayHaveBegun = last && 'at' in last && flash.sizes.get(last.path) === last.at;
    if (last && (mayHaveBegun || this.#isUnderWay(last))) this.unfinished = last;
  }

  /** At boot, removes the drafts that nobody will commit. */
  removeOrphans(): void {
    const draft = this.unfinished && 'draft' in this.unfinished ? this.unfinished.draft : null;
    for (const name of [...this.#flash.sizes.keys()]) {
      if (name.startsWith(SCRATCH_PREFIX) && name !== JOURNAL && name !== draft) this.#flash.remove(name);
    }
  }

  apply(change: Change): void {
    if (this.#spoilt || (this.#flash.sizes.get(JOURNAL) ?? 0) >= ROTATE_BYTES) this.clear();
    // A new file takes one rename, which is atomic.
    if ('draft' in change && !this.#flash.sizes.has(change.path))
      return this.#flash.rename(change.draft, change.path);
    const { bytes = new Uint8Array(0), ...place }: Omit<Header, 'length'> & { bytes?: Uint8Array } = change;
    const header = this.#host.utf8.encode(`${JSON.stringify({ ...place, length: bytes.length })}\n`);
    this.#spoilt = true;
    this.#flash.append(JOURNAL, concatBytes([header, bytes]));
    this.#spoilt = false;
    this.unfinished = change;
    try {
      this.finish();
    } catch (error) {
      if (!this.#isUnderWay(change)) this.unfinished = null;
      throw error;
    }
  }

  finish(): void {
    const change = this.unfinished;
    if (!change) return;
    if (!('draft' in change)) {
      const written = (this.#flash.sizes.get(change.path) ?? 0) - change.at;
      this.#flash.append(change.path, change.bytes.subarray(written));
    } else if (this.#flash.sizes.has(change.draft)) {
      this.#flash.remove(change.path);
      this.#flash.rename(change.draft, change.path);
    }
    this.unfinished = null;
  }

  /** For an unfinished change whose file has been removed. */
  abandon(): void {
    this.unfinished = null;
    this.#spoilt = true;
    this.clear();
  }

  /** Drops the records, unless one is still needed. */
  clear(): void {
    if (!this.unfinished) this.#flash.remove(JOURNAL);
  }

  /** A change that has not yet touched its file leaves the old content, and needs no completing. */
  #isUnderWay(change: Change): boolean {
    const size = this.#flash.sizes.get(change.path);
    if ('draft' in change) return size === undefined && this.#flash.sizes.has(change.draft);
    return size !== undefined && size > change.at && size < change.at + change.bytes.length;
  }

  #lastRecord(): Change | null {
    const size = this.#flash.sizes.get(JOURNAL);
    let rest = size ? this.#host.files.read(JOURNAL, 0, size) : new Uint8Array(0);
    let last: Change | null = null;
    while (rest.length > 0) {
      const start = rest.indexOf(NEWLINE) + 1;
      const header = this.#parseHeader(rest.subarray(0, start));
      // A torn record's change never began, and those before it are complete.
      if (!header || start + header.length > rest.length) return null;
      const { path, draft, at = 0, length } = header;
      last = draft ? { path, draft } : { path, at, bytes: rest.subarray(start, start + length) };
      rest = rest.subarray(start + length);
    }
    return last;
  }

  #parseHeader(line: Uint8Array): Header | null {
    try {
      const header = JSON.parse(this.#host.utf8.decode(line)) as Header;
      const { path, draft = '', at = 0, length } = header;
      const isSound =
        [path, draft].every((name) => typeof name === 'string') &&
        [at, length].every((count) => Number.isInteger(count) && count >= 0);
      return isSound ? header : null;
    } catch {
      return null;
    }
  }
}
