import { MAX_PATH_BYTES } from '../../../firmware/protocol/constants.ts';
import type { StorageUsage } from '../../../firmware/protocol/records.ts';
import { HostFailure } from '../host/host-error.ts';
import type { Shelf } from './shelf.ts';

const PAGE_DATA_BYTES = 251;
/** 3,024 blocks of 15 usable pages, of which SPIFFS keeps two blocks free. */
const TOTAL_PAGES = (3024 - 2) * 15 + 1;
const PAGES_IN_FIRST_INDEX = 87;
const PAGES_IN_LATER_INDEX = 124;

function pagesOf(size: number): number {
  const data = Math.ceil(size / PAGE_DATA_BYTES);
  return data + 1 + Math.ceil(Math.max(0, data - PAGES_IN_FIRST_INDEX) / PAGES_IN_LATER_INDEX);
}

export function checkPath(path: string): void {
  if (
    path === '' ||
    path.startsWith('/') ||
    path.includes('\0') ||
    Buffer.byteLength(path) > MAX_PATH_BYTES
  ) {
    throw new HostFailure('invalid', `A file name has 1 to ${MAX_PATH_BYTES} bytes and no leading slash.`);
  }
}

/** A board's files: a map that counts its space as SPIFFS does. */
export class FileStore {
  readonly #shelf: Shelf;
  #fillerPages = 0;

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
  }

  paths(): string[] {
    return this.list().map(({ path }) => path);
  }

  list(): { path: string; size: number }[] {
    return Array.from(this.#shelf.entries(), ([path, { length }]) => ({ path, size: length }));
  }

  get(path: string): Buffer | undefined {
    return this.#shelf.get(path);
  }

  text(path: string): string | undefined {
    return this.get(path)?.toString();
  }

  put(path: string, content: string | Uint8Array): void {
    checkPath(path);
    this.#shelf.change([[path, Buffer.isBuffer(content) ? content : Buffer.from(content)]]);
  }

  delete(path: string): void {
    this.#shelf.change([[path, null]]);
  }

  move(from: string, to: string): void {
    this.#shelf.change([
      [to, this.get(from) ?? null],
      [from, null],
    ]);
  }

  usage(): StorageUsage {
    return { totalBytes: TOTAL_PAGES * PAGE_DATA_BYTES, usedBytes: this.#usedPages() * PAGE_DATA_BYTES };
  }

  /** How many of `wanted` more bytes the file has room for; null if it cannot even be created. */
  room(path: string, wanted: number): number | null {
    const file = this.get(path);
    const size = file?.length ?? 0;
    const pages = Math.max(0, TOTAL_PAGES - this.#usedPages()) + (file ? pagesOf(size) : 0);
    if (pages === 0) return null;
    let dataPages = Math.min(pages, Math.ceil((size + wanted) / PAGE_DATA_BYTES));
    while (pagesOf(dataPages * PAGE_DATA_BYTES) > pages) dataPages--;
    return Math.min(wanted, dataPages * PAGE_DATA_BYTES - size);
  }

  /** Takes up the free space, but for `leaveBytes`, without a file. `Infinity` gives it all back. */
  fill(leaveBytes: number): void {
    this.#fillerPages = 0;
    this.#fillerPages = Math.max(
      0,
      TOTAL_PAGES - this.#usedPages() - Math.ceil(leaveBytes / PAGE_DATA_BYTES),
    );
  }

  #usedPages(): number {
    return this.list().reduce((sum, { size }) => sum + pagesOf(size), this.#fillerPages);
  }
}
