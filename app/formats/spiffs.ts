import { asBuffer, countOf, ERASED_WORD, isErased, readText } from './bytes.ts';
import {
  BLOCK_SIZE,
  findGeometry,
  type Geometry,
  isDataPage,
  type ObjectPages,
  PAGE_HEADER_SIZE,
  PAGE_SIZE,
  scanObjects,
  wholeBlocks,
} from './spiffs-pages.ts';

export const DATA_PER_PAGE = PAGE_SIZE - PAGE_HEADER_SIZE;
export const SIZE_OFFSET = 8;
export const NAME_OFFSET = 13;
const MTIME_SIZE = 4;
/** Where the page numbers begin in index pages after the first. */
export const LATER_TABLE_OFFSET = 8;
const NO_PAGE = 0xffff;
/** A power cut leaves two headers of a file. The cap keeps a crafted image from multiplying its data. */
const MAX_HEADERS_PER_FILE = 4;

/** MimiClaw 0.1.0 uses 32, later versions 64. Both count the leading slash and the NUL. */
export type NameLength = 32 | 64;

export interface SpiffsFile {
  /** Without the leading slash. */
  path: string;
  data: Buffer;
  /** Epoch seconds, as stored. */
  mtime: number;
}

interface FileCopy extends SpiffsFile {
  /** More than `data` holds, if the rest cannot be read. */
  listedSize: number;
}

interface DamagedFile {
  path: string;
  damage: 'unreadable' | 'listed-twice';
  /** What can be read under each listing of the name. A board that has just started opens the first. */
  copies: FileCopy[];
}

export interface Spiffs {
  /** `blank` is erased flash, which a board formats when it starts. */
  state: 'formatted' | 'blank' | 'unrecognised';
  /** Null if there is no file to tell it by. */
  nameLength: NameLength | null;
  /** Whole files only, sorted by path. */
  files: SpiffsFile[];
  damaged: DamagedFile[];
  /** Has a line for each of `damaged` too. */
  problems: string[];
}

interface Header {
  id: number;
  page: Buffer;
  indexes: ObjectPages['indexes'];
}

/** Reads a SPIFFS partition, also one that is cut off. Never throws. */
export function readSpiffs(input: Uint8Array): Spiffs {
  const bytes = asBuffer(input);
  const geometry = findGeometry(bytes);
  if (!geometry) {
    const nothing = { nameLength: null, files: [], damaged: [] };
    return isErased(bytes)
      ? { ...nothing, state: 'blank', problems: [] }
      : { ...nothing, state: 'unrecognised', problems: ['There is no SPIFFS file system that can be read.'] };
  }

  const image = bytes.subarray(0, geometry.blocks * BLOCK_SIZE);
  const objects = scanObjects(image);
  const headers = [...objects]
    .flatMap(([id, { indexes }]) =>
      (indexes.get(0) ?? []).slice(0, MAX_HEADERS_PER_FILE).map((page) => ({ id, page, indexes })),
    )
    .sort((a, b) => a.page.byteOffset - b.page.byteOffset);
  const nameLength = detectNameLength(image, headers);
  const copies = headers.map((header) => readFile(image, header, nameLength));

  const files: SpiffsFile[] = [];
  const damaged: DamagedFile[] = [];
  const byPath = [...Map.groupBy(copies, ({ path }) => path)].sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [path, listed] of byPath) {
    const [first] = listed;
    if (listed.length > 1) damaged.push({ path, damage: 'listed-twice', copies: listed });
    else if (first && isWhole(first)) files.push({ path, data: first.data, mtime: first.mtime });
    else damaged.push({ path, damage: 'unreadable', copies: listed });
  }
  const problems = [
    ...checkBlocks(image, geometry),
    ...damaged.map(describeDamage),
    ...findNameless(objects),
  ];
  return { state: 'formatted', nameLength: headers.length > 0 ? nameLength : null, files, damaged, problems };
}

/** The files as a board that has just started would read them: of a damaged one, its first copy. */
export function visibleFiles({ files, damaged }: Spiffs): SpiffsFile[] {
  return [...files, ...damaged.flatMap(({ copies }) => copies.slice(0, 1))];
}

/**
 * Nothing records the name length. With 32, the page table starts where a longer name field would still
 * hold text or NULs; so each header shows which it is.
 */
function detectNameLength(image: Buffer, headers: Header[]): NameLength {
  const short = headers.filter(({ id, page }) => {
    const firstPage = page.readUInt16LE(tableOffset(32));
    if (firstPage === NO_PAGE) return true;
    const nameFits = page.subarray(NAME_OFFSET, NAME_OFFSET + 32).includes(0);
    return nameFits && firstPage !== 0 && !isDataPage(image, page.readUInt16LE(tableOffset(64)), id, 0);
  });
  return short.length * 2 > headers.length ? 32 : 64;
}

export function tableOffset(nameLength: NameLength): number {
  return NAME_OFFSET + nameLength + MTIME_SIZE;
}

function readFile(image: Buffer, { id, page, indexes }: Header, nameLength: NameLength): FileCopy {
  const storedSize = page.readUInt32LE(SIZE_OFFSET);
  const listedSize = storedSize === ERASED_WORD ? 0 : storedSize;
  const wanted = Math.ceil(listedSize / DATA_PER_PAGE);
  const pages: number[] = [];

  const followTable = (index: Buffer, start: number): number[] => {
    const found: number[] = [];
    for (let at = start; at + 2 <= PAGE_SIZE && pages.length + found.length < wanted; at += 2) {
      const next = index.readUInt16LE(at);
      if (!isDataPage(image, next, id, pages.length + found.length)) break;
      found.push(next);
    }
    return found;
  };
  for (let span = 0; pages.length < wanted; span++) {
    const start = span === 0 ? tableOffset(nameLength) : LATER_TABLE_OFFSET;
    // Of two copies of an index page, the one that leads further is the one that the size was written for.
    const found = (span === 0 ? [page] : (indexes.get(span) ?? []))
      .map((index) => followTable(index, start))
      .reduce((best, other) => (other.length > best.length ? other : best), []);
    pages.push(...found);
    if (found.length < Math.floor((PAGE_SIZE - start) / 2)) break;
  }

  const data = Buffer.alloc(Math.min(listedSize, pages.length * DATA_PER_PAGE));
  pages.forEach((number, span) => {
    image.copy(data, span * DATA_PER_PAGE, number * PAGE_SIZE + PAGE_HEADER_SIZE, (number + 1) * PAGE_SIZE);
  });
  const path = readText(page, NAME_OFFSET, nameLength).replace(/^\//, '');
  return { path, data, mtime: page.readUInt32LE(NAME_OFFSET + nameLength), listedSize };
}

function isWhole({ data, listedSize }: FileCopy): boolean {
  return data.length === listedSize;
}

function describeDamage({ path, damage, copies }: DamagedFile): string {
  const sizes = copies
    .map((copy) => (isWhole(copy) ? `${copy.listedSize}` : `${copy.data.length} of ${copy.listedSize}`))
    .join(' and ');
  return damage === 'unreadable'
    ? `${path} is damaged: only ${sizes} bytes can be read.`
    : `${path} is listed more than once, as after a power cut, with ${sizes} bytes.`;
}

function checkBlocks(image: Buffer, { blocks, markedBlocks }: Geometry): string[] {
  const present = wholeBlocks(image);
  const problems: string[] = [];
  if (present < blocks) {
    problems.push(
      `The file system is cut off after ${present} of ${blocks} blocks, so files may be missing.`,
    );
  }
  if (markedBlocks < present) {
    const unmarked = countOf(present - markedBlocks, 'block is', 'blocks are');
    problems.push(`${unmarked} erased or damaged in the file system, so files may be missing.`);
  }
  return problems;
}

function findNameless(objects: Map<number, ObjectPages>): string[] {
  const lost = [...objects.values()].filter(
    ({ indexes, dataPages, beingDeleted }) => dataPages > 0 && !indexes.has(0) && !beingDeleted,
  );
  if (lost.length === 0) return [];
  return [`${countOf(lost.length, 'file has', 'files have')} data left but no header, and cannot be read.`];
}
