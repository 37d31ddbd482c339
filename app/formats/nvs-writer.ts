import { ERASED_BYTE, espCrc, SECTOR_SIZE, textField } from './bytes.ts';
import {
  ENTRIES_OFFSET,
  ENTRIES_PER_PAGE,
  ENTRY_SIZE,
  entryCrc,
  ITEM_TYPE,
  PAGE_STATE,
  STATES_OFFSET,
} from './nvs-pages.ts';
import { NAMESPACE_DIRECTORY, type NvsEntry } from './nvs.ts';

const FORMAT_VERSION = 0xfe;
const NO_CHUNK = 0xff;
const SIGNED = 0x10;
const KEY_SIZE = 16;
const MAX_NAMESPACES = 254;
const MAX_DATA_BYTES = (ENTRIES_PER_PAGE - 1) * ENTRY_SIZE;

interface Name {
  namespaceIndex: number;
  key: string;
}

/** An NVS partition of `size` bytes that holds these settings. Throws a `RangeError` if they do not fit. */
export function buildNvs(entries: readonly NvsEntry[], size: number): Buffer {
  const pages = new Pages(size);
  const namespaces = [...Map.groupBy(entries, ({ namespace }) => namespace)];
  if (namespaces.length > MAX_NAMESPACES) throw new RangeError('The settings have too many namespaces.');
  namespaces.forEach(([namespace, members], position) => {
    const namespaceIndex = position + 1;
    pages.add(integerItem({ namespaceIndex: NAMESPACE_DIRECTORY, key: namespace }, 'u8', namespaceIndex));
    for (const entry of members) {
      const name = { namespaceIndex, key: entry.key };
      if (entry.type === 'blob') addBlob(pages, name, entry.value);
      else if (entry.type !== 'string') pages.add(integerItem(name, entry.type, entry.value));
      else pages.add(dataItem(name, ITEM_TYPE.string, NO_CHUNK, Buffer.from(`${entry.value}\0`)));
    }
  });
  return pages.image;
}

/** Fills pages in order. An item never crosses a page, and the last page stays free for recycling. */
class Pages {
  readonly image: Buffer;
  #opened = 0;
  #page: Buffer | undefined;
  #used = ENTRIES_PER_PAGE;

  constructor(size: number) {
    this.image = Buffer.alloc(size, ERASED_BYTE);
  }

  /** The most data that an item could hold without wasting the rest of this page. */
  get room(): number {
    return Math.max(0, ENTRIES_PER_PAGE - this.#used - 1) * ENTRY_SIZE || MAX_DATA_BYTES;
  }

  add(item: Buffer): void {
    const span = item.length / ENTRY_SIZE;
    const page = this.#page && this.#used + span <= ENTRIES_PER_PAGE ? this.#page : this.#open();
    page.set(item, ENTRIES_OFFSET + this.#used * ENTRY_SIZE);
    for (const end = this.#used + span; this.#used < end; this.#used++) {
      const at = STATES_OFFSET + (this.#used >> 2);
      page.writeUInt8(page.readUInt8(at) & ~(1 << ((this.#used & 3) * 2)), at);
    }
  }

  #open(): Buffer {
    if ((this.#opened + 2) * SECTOR_SIZE > this.image.length) {
      throw new RangeError('The settings do not fit their partition.');
    }
    this.#page?.writeUInt32LE(PAGE_STATE.full, 0);
    const page = this.image.subarray(this.#opened * SECTOR_SIZE);
    page.writeUInt32LE(PAGE_STATE.active, 0);
    page.writeUInt32LE(this.#opened++, 4);
    page.writeUInt8(FORMAT_VERSION, 8);
    page.writeUInt32LE(espCrc(page.subarray(4, 28)), 28);
    this.#used = 0;
    return (this.#page = page);
  }
}

function addBlob(pages: Pages, name: Name, blob: Buffer): void {
  let chunks = 0;
  let rest = blob;
  do {
    const chunk = rest.subarray(0, pages.room);
    pages.add(dataItem(name, ITEM_TYPE.blobChunk, chunks++, chunk));
    rest = rest.subarray(chunk.length);
  } while (rest.length > 0);
  const value = Buffer.alloc(6);
  value.writeUInt32LE(blob.length, 0);
  value.writeUInt8(chunks, 4);
  pages.add(item(name, ITEM_TYPE.blobIndex, NO_CHUNK, value));
}

function integerItem(name: Name, type: string, number: number | bigint): Buffer {
  const width = Number(type.slice(1)) / 8;
  const value = Buffer.alloc(8);
  value.writeBigUInt64LE(BigInt.asUintN(64, BigInt(number)));
  return item(name, width | (type.startsWith('i') ? SIGNED : 0), NO_CHUNK, value.subarray(0, width));
}

function dataItem(name: Name, type: number, chunk: number, data: Buffer): Buffer {
  if (data.length > MAX_DATA_BYTES) throw new RangeError(`The setting ${name.key} is too long.`);
  const value = Buffer.alloc(8, ERASED_BYTE);
  value.writeUInt16LE(data.length, 0);
  value.writeUInt32LE(espCrc(data), 4);
  return item(name, type, chunk, value, data);
}

function item(
  { namespaceIndex, key }: Name,
  type: number,
  chunk: number,
  value: Buffer,
  data?: Buffer,
): Buffer {
  const span = 1 + Math.ceil((data?.length ?? 0) / ENTRY_SIZE);
  const bytes = Buffer.alloc(span * ENTRY_SIZE, ERASED_BYTE);
  bytes.set([namespaceIndex, type, span, chunk]);
  bytes.set(textField(key, KEY_SIZE, `name ${key}`), 8);
  bytes.set(value, 24);
  bytes.writeUInt32LE(entryCrc(bytes), 4);
  data?.copy(bytes, ENTRY_SIZE);
  return bytes;
}
