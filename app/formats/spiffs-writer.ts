import { textField } from './bytes.ts';
import {
  BLOCK_SIZE,
  formatBlock,
  ID_INDEX_BIT,
  PAGE_FLAGS,
  PAGE_HEADER_SIZE,
  PAGE_SIZE,
  PAGES_PER_BLOCK,
} from './spiffs-pages.ts';
import { SPARE_BLOCKS } from './spiffs-usage.ts';
import {
  DATA_PER_PAGE,
  LATER_TABLE_OFFSET,
  NAME_OFFSET,
  type NameLength,
  SIZE_OFFSET,
  type SpiffsFile,
  tableOffset,
} from './spiffs.ts';

const TYPE_OFFSET = 12;
const TYPE_FILE = 1;

/** The name field also holds a leading slash and a NUL. */
export function fitsName(path: string, nameLength: NameLength): boolean {
  return Buffer.byteLength(path) + 2 <= nameLength;
}

/** A formatted partition of `size` bytes that holds these files. Throws a `RangeError` if they do not fit. */
export function buildSpiffs(files: readonly SpiffsFile[], size: number, nameLength: NameLength): Buffer {
  const image = Buffer.allocUnsafeSlow(size);
  const blocks = size / BLOCK_SIZE;
  for (let block = 0; block < blocks; block++) formatBlock(image, block, 0);

  let lastPage = 0;
  const takePage = (id: number, span: number, flags: number): Buffer => {
    if (++lastPage % PAGES_PER_BLOCK === 0) lastPage++;
    const block = Math.floor(lastPage / PAGES_PER_BLOCK);
    if (block >= blocks - SPARE_BLOCKS) throw new RangeError('The files do not fit the file system.');
    image.writeUInt16LE(id, block * BLOCK_SIZE + ((lastPage % PAGES_PER_BLOCK) - 1) * 2);
    const page = image.subarray(lastPage * PAGE_SIZE, (lastPage + 1) * PAGE_SIZE);
    page.writeUInt16LE(id, 0);
    page.writeUInt16LE(span, 2);
    page.writeUInt8(flags, 4);
    return page;
  };

  if (files.length >= ID_INDEX_BIT - 1) throw new RangeError('There are too many files for the file system.');
  files.forEach(({ path, data, mtime }, position) => {
    const id = position + 1;
    let index = takePage(id | ID_INDEX_BIT, 0, PAGE_FLAGS.index);
    // An empty file's size stays erased, so that the first append need not move the header.
    if (data.length > 0) index.writeUInt32LE(data.length, SIZE_OFFSET);
    index.writeUInt8(TYPE_FILE, TYPE_OFFSET);
    index.set(textField(`/${path}`, nameLength, `name /${path}`), NAME_OFFSET);
    index.writeUInt32LE(mtime, NAME_OFFSET + nameLength);

    let slot = tableOffset(nameLength);
    for (let span = 0, indexSpan = 0; span * DATA_PER_PAGE < data.length; span++) {
      if (slot + 2 > PAGE_SIZE) {
        index = takePage(id | ID_INDEX_BIT, ++indexSpan, PAGE_FLAGS.index);
        slot = LATER_TABLE_OFFSET;
      }
      const piece = data.subarray(span * DATA_PER_PAGE, (span + 1) * DATA_PER_PAGE);
      takePage(id, span, PAGE_FLAGS.data).set(piece, PAGE_HEADER_SIZE);
      slot = index.writeUInt16LE(lastPage, slot);
    }
  });
  return image;
}
