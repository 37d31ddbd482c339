import { randomBytes } from 'node:crypto';
import { VIRTUAL_ID_PREFIX } from '../../firmware/protocol/constants.ts';
import { ERASED_BYTE } from '../formats/bytes.ts';
import { FLASH_SIZE } from '../formats/partition-table.ts';
import { readDump } from './dump.ts';
import { Bootloader } from './hardware/bootloader.ts';
import { FileStore } from './hardware/file-store.ts';
import type { StoredBoard } from './hardware/hardware.ts';
import { SettingsStore } from './hardware/settings-store.ts';
import { createShelf, createShelves } from './hardware/shelf.ts';
import { toFactoryImage } from './hardware/slot.ts';
import { FlashChip } from './loader/flash-chip.ts';
import type { BoardOptions } from './options.ts';
import { stockBoardData } from './stock/factory.ts';
import { buildStockImage } from './stock/image.ts';
import { buildVirtualImage } from './virtual-image.ts';

const DEFAULT_VERSION = '1.0.0';

/** Boards as they leave the factory. They share their image and first files until they change them. */
export async function makeBoards(count: number, options: BoardOptions): Promise<StoredBoard[]> {
  if (count === 0) return [];
  const { version = DEFAULT_VERSION, bundle, from, stock, blank, buildSettings } = options;
  const factory = toFactoryImage(
    stock ? buildStockImage({ version: stock, buildSettings }) : await buildVirtualImage({ version, bundle }),
  );
  const read = from === undefined ? undefined : await readDump(from);
  const dump = read ?? stockBoardData(options);

  const model = createShelves(() => createShelf());
  const flash = blank ? Buffer.alloc(0) : stock && read?.flash;
  if (flash) {
    const whole = Buffer.alloc(FLASH_SIZE, ERASED_BYTE);
    flash.copy(whole);
    new FlashChip(model, new Bootloader(model, factory)).store(whole);
  }
  const files = new FileStore(model.files);
  for (const [path, content] of [...dump.files, ...Object.entries(options.files ?? {})])
    files.put(path, content);
  const settings = new SettingsStore(model.settings);
  for (const { namespace, key, type = 'string', value } of [...dump.settings, ...(options.settings ?? [])]) {
    settings.set(namespace, key, type, value);
  }

  return Array.from({ length: count }, () => ({
    id: VIRTUAL_ID_PREFIX + randomBytes(5).toString('hex'),
    factory,
    shelves: createShelves((kind) => createShelf(model[kind].entries())),
  }));
}
