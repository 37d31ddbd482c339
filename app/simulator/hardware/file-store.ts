import { MAX_PATH_BYTES } from '../../../firmware/protocol/constants.ts';
import type { StorageUsage } from '../../../firmware/protocol/records.ts';
import { stockPartition } from '../../formats/partition-table.ts';
import { pagesOf, totalPages } from '../../formats/spiffs-usage.ts';
import { DATA_PER_PAGE } from '../../formats/spiffs.ts';
import { HostFailure } from '../host/host-error.ts';
import type { Shelf } from './shelf.ts';

const TOTAL_PAGES = totalPages(stockPartition('spiffs').size);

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
  /** Files that are listed but fail to read, until they are deleted. */
  readonly damaged = new Set<string>();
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
    this.damaged.delete(path);
    this.#shelf.change([[path, null]]);
  }

  move(from: string, to: string): void {
    this.#shelf.change([
      [to, this.get(from) ?? null],
      [from, null],
    ]);
  }

  usage(): StorageUsage {
    return { totalBytes: TOTAL_PAGES * DATA_PER_PAGE, usedBytes: this.#usedPages() * DATA_PER_PAGE };
  }

  /** How many of `wanted` more bytes the file has room for; null if it cannot even be created. */
  room(path: string, wanted: number): number | null {
    const file = this.get(path);
    const size = file?.length ?? 0;
    const pages = Math.max(0, TOTAL_PAGES - this.#usedPages()) + (file ? pagesOf(size) : 0);
    if (pages === 0) return null;
    let dataPages = Math.min(pages, Math.ceil((size + wanted) / DATA_PER_PAGE));
    while (pagesOf(dataPages * DATA_PER_PAGE) > pages) dataPages--;
    return Math.min(wanted, dataPages * DATA_PER_PAGE - size);
  }

  /** Takes up the free space, but for `leaveBytes`, without a file. `Infinity` gives it all back. */
  fill(leaveBytes: number): void {
    this.#fillerPages = 0;
    this.#fillerPages = Math.max(0, TOTAL_PAGES - this.#usedPages() - Math.ceil(leaveBytes / DATA_PER_PAGE));
  }

  #usedPages(): number {
    return this.list().reduce((sum, { size }) => sum + pagesOf(size), this.#fillerPages);
  }
}
