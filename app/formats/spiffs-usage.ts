import { BLOCK_SIZE, PAGE_SIZE, PAGES_PER_BLOCK } from './spiffs-pages.ts';
import { DATA_PER_PAGE, LATER_TABLE_OFFSET, tableOffset } from './spiffs.ts';

/** Garbage collection needs somewhere to move pages to. */
export const SPARE_BLOCKS = 2;

const PAGES_IN_FIRST_INDEX = Math.floor((PAGE_SIZE - tableOffset(64)) / 2);
const PAGES_IN_LATER_INDEX = (PAGE_SIZE - LATER_TABLE_OFFSET) / 2;

/** The data and index pages of a file of this size. */
export function pagesOf(size: number): number {
  const data = Math.ceil(size / DATA_PER_PAGE);
  return data + 1 + Math.ceil(Math.max(0, data - PAGES_IN_FIRST_INDEX) / PAGES_IN_LATER_INDEX);
}

export function totalPages(partitionSize: number): number {
  return (partitionSize / BLOCK_SIZE - SPARE_BLOCKS) * (PAGES_PER_BLOCK - 1) + 1;
}

/** As SPIFFS itself reports it. */
export function usageOf(
  files: { data: Uint8Array }[],
  partitionSize: number,
): { totalBytes: number; usedBytes: number } {
  const used = files.reduce((sum, { data }) => sum + pagesOf(data.length), 0);
  return { totalBytes: totalPages(partitionSize) * DATA_PER_PAGE, usedBytes: used * DATA_PER_PAGE };
}
