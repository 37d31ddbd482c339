import { asBuffer, countOf, ERASED_WORD, espCrc, readText, SECTOR_SIZE } from './bytes.ts';

export const ENTRY_SIZE = 32;
export const ENTRIES_PER_PAGE = 126;
export const STATES_OFFSET = 32;
export const ENTRIES_OFFSET = 64;
const ENTRY_WRITTEN = 2;
export const PAGE_STATE = { active: 0xfffffffe, full: 0xfffffffc, freeing: 0xfffffff8 } as const;
/** Active, full, and being freed: a page keeps its items until they have been copied and it is erased. */
const PAGE_STATES_IN_USE: number[] = Object.values(PAGE_STATE);

/** `wholeBlob` is a blob of at most one page, as the first NVS format stores it. */
export const ITEM_TYPE = { string: 0x21, wholeBlob: 0x41, blobChunk: 0x42, blobIndex: 0x48 } as const;
const TYPES_WITH_DATA: number[] = [ITEM_TYPE.string, ITEM_TYPE.wholeBlob, ITEM_TYPE.blobChunk];

export interface NvsItem {
  namespaceIndex: number;
  key: string;
  type: number;
  chunk: number;
  /** The eight bytes of the entry's value, or the data that follows the entry. */
  data: Buffer;
}

export function isNvsPage(input: Uint8Array): boolean {
  const page = asBuffer(input);
  return (
    page.length >= SECTOR_SIZE &&
    PAGE_STATES_IN_USE.includes(page.readUInt32LE(0)) &&
    page.readUInt32LE(28) === espCrc(page.subarray(4, 28))
  );
}

/** Every whole item, in the order of writing. */
export function readNvsItems(input: Uint8Array): { items: NvsItem[]; problems: string[] } {
  const bytes = asBuffer(input);
  const pages: Buffer[] = [];
  let damagedPages = 0;
  for (let offset = 0; offset + SECTOR_SIZE <= bytes.length; offset += SECTOR_SIZE) {
    const page = bytes.subarray(offset, offset + SECTOR_SIZE);
    if (isNvsPage(page)) pages.push(page);
    else if (page.readUInt32LE(0) !== ERASED_WORD) damagedPages++;
  }
  const found = pages.sort((a, b) => a.readUInt32LE(4) - b.readUInt32LE(4)).flatMap(readPage);
  const items = found.filter((item) => item !== null);
  const damagedEntries = found.length - items.length;

  const problems: string[] = [];
  if (bytes.length % SECTOR_SIZE !== 0) problems.push('The settings are cut off inside a page.');
  if (damagedPages > 0)
    problems.push(`${countOf(damagedPages, 'page is', 'pages are')} damaged in the settings.`);
  if (damagedEntries > 0) {
    problems.push(`${countOf(damagedEntries, 'entry is', 'entries are')} damaged in the settings.`);
  }
  return { items, problems };
}

export function entryCrc(entry: Buffer): number {
  return espCrc(Buffer.concat([entry.subarray(0, 4), entry.subarray(8, ENTRY_SIZE)]));
}

/** Null stands for a damaged entry. */
function readPage(page: Buffer): (NvsItem | null)[] {
  const items: (NvsItem | null)[] = [];
  for (let index = 0; index < ENTRIES_PER_PAGE; index++) {
    if (!isWritten(page, index)) continue;
    const entry = page.subarray(ENTRIES_OFFSET + index * ENTRY_SIZE);
    const span = entry.readUInt8(2);
    if (entryCrc(entry) !== entry.readUInt32LE(4) || span === 0 || index + span > ENTRIES_PER_PAGE) {
      items.push(null);
      continue;
    }
    // An item with only some entries marked was being written or erased when the power went: the board drops it.
    const whole = Array.from({ length: span }, (_, part) => isWritten(page, index + part)).every(Boolean);
    if (whole) items.push(readItem(entry.subarray(0, span * ENTRY_SIZE)));
    index += span - 1;
  }
  return items;
}

function readItem(entries: Buffer): NvsItem | null {
  const type = entries.readUInt8(1);
  let data = entries.subarray(24, ENTRY_SIZE);
  if (TYPES_WITH_DATA.includes(type)) {
    data = entries.subarray(ENTRY_SIZE, ENTRY_SIZE + entries.readUInt16LE(24));
    if (espCrc(data) !== entries.readUInt32LE(28)) return null;
  }
  const key = readText(entries, 8, 16);
  return { namespaceIndex: entries.readUInt8(0), key, type, chunk: entries.readUInt8(3), data };
}

function isWritten(page: Buffer, index: number): boolean {
  return ((page.readUInt8(STATES_OFFSET + (index >> 2)) >> ((index & 3) * 2)) & 3) === ENTRY_WRITTEN;
}
