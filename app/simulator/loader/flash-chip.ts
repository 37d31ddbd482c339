import { createHash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { StorageState } from '../../../firmware/protocol/records.ts';
import { ESP32_S3_CHIP_ID, parseAppImage } from '../../formats/app-image.ts';
import { ERASED_BYTE } from '../../formats/bytes.ts';
import { buildNvs } from '../../formats/nvs-writer.ts';
import { type NvsEntry, readNvs } from '../../formats/nvs.ts';
import { buildOtadata, readOtadata } from '../../formats/otadata.ts';
import {
  buildPartitionTable,
  contentOf,
  FLASH_SIZE,
  parsePartitionTable,
  PARTITION_TABLE_OFFSET,
  STOCK_PARTITIONS,
  stockPartition,
} from '../../formats/partition-table.ts';
import { buildSpiffs } from '../../formats/spiffs-writer.ts';
import { type NameLength, readSpiffs, visibleFiles } from '../../formats/spiffs.ts';
import { isReadable, readableSettings } from '../dump.ts';
import type { Bootloader } from '../hardware/bootloader.ts';
import { SettingsStore } from '../hardware/settings-store.ts';
import { readRecord, type Shelf, type Shelves, writeRecord } from '../hardware/shelf.ts';
import { buildVirtualBootloader } from '../virtual-image.ts';

const [NVS, OTADATA, SPIFFS] = [stockPartition('nvs'), stockPartition('otadata'), stockPartition('spiffs')];
const SLOTS = [stockPartition('ota_0'), stockPartition('ota_1')] as const;
const between = (offset: number, end: number): Region => ({ offset, size: end - offset });
/** All but the app slots, which keep their own bytes. */
const REGIONS = {
  boot: between(0, NVS.offset),
  nvs: NVS,
  otadata: OTADATA,
  phy: between(OTADATA.offset + OTADATA.size, SLOTS[0].offset),
  spiffs: SPIFFS,
  coredump: between(SPIFFS.offset + SPIFFS.size, FLASH_SIZE),
};

export interface Region {
  offset: number;
  size: number;
}

interface Facts {
  /** The bootloader and the partition table are whole. */
  bootable: boolean;
  unmountable: boolean;
  /** Null until there is a file to tell it by. */
  nameLength: NameLength | null;
  /** Of the files and settings when their bytes were last stored. While they hold, so do the bytes. */
  files?: string;
  settings?: string;
}

/** Turns a board's files, settings and slots into the bytes of its flash, and back. */
export class FlashChip {
  readonly #shelves: Shelves;
  readonly #bootloader: Bootloader;

  constructor(shelves: Shelves, bootloader: Bootloader) {
    this.#shelves = shelves;
    this.#bootloader = bootloader;
  }

  get bootable(): boolean {
    return this.#facts.bootable;
  }

  /** What our firmware makes of the file system. */
  get storage(): StorageState {
    const { unmountable, nameLength } = this.#facts;
    return unmountable ? 'unmountable' : nameLength === 32 ? 'short-names' : 'ready';
  }

  read(): Buffer {
    const flash = Buffer.alloc(FLASH_SIZE, ERASED_BYTE);
    const { files, settings, state } = this.#shelves;
    const facts = this.#facts;
    for (const [name, { offset }] of Object.entries(REGIONS)) {
      const stored = state.get(`flash:${name}`);
      if (stored) flash.set(inflateRawSync(stored, { chunkSize: 1 << 20 }), offset);
    }
    if (!state.get('flash:boot')) {
      flash.set(buildVirtualBootloader(), 0);
      flash.set(buildPartitionTable(STOCK_PARTITIONS), PARTITION_TABLE_OFFSET);
    }
    const { slots, running } = this.#bootloader;
    SLOTS.forEach(({ offset, size }, index) => flash.set(slots[index as 0 | 1].read(0, size), offset));
    if (readOtadata(contentOf(flash, OTADATA)).bootSlot !== slots.indexOf(running)) {
      flash.set(buildOtadata(slots.indexOf(running)), OTADATA.offset);
    }
    if (facts.settings !== fingerprint(settings)) {
      const foreign = readNvs(contentOf(flash, NVS)).entries.filter((entry) => !isReadable(entry));
      flash.set(buildNvs([...foreign, ...this.#settingEntries()], NVS.size), NVS.offset);
    }
    if (facts.files !== fingerprint(files)) {
      const held = Array.from(files.entries(), ([path, data]) => ({ path, data, mtime: 0 }));
      flash.set(buildSpiffs(held, SPIFFS.size, facts.nameLength ?? this.#runningNameLength()), SPIFFS.offset);
    }
    return flash;
  }

  /** Takes over the regions that `isChanged` names. */
  store(flash: Buffer, isChanged: (region: Region) => boolean = () => true): void {
    const { files, settings, state } = this.#shelves;
    const facts = this.#facts;
    const changed = Object.entries(REGIONS).filter(([, region]) => isChanged(region));
    state.change(
      changed.map(([name, region]) => [
        `flash:${name}`,
        deflateRawSync(contentOf(flash, region), { level: 1 }),
      ]),
    );
    if (isChanged(REGIONS.boot)) facts.bootable = isBootable(flash);
    if (isChanged(NVS)) {
      empty(settings);
      const store = new SettingsStore(settings);
      for (const { namespace, key, type = 'string', value } of readableSettings(
        readNvs(contentOf(flash, NVS)),
      ))
        store.set(namespace, key, type, value);
      facts.settings = fingerprint(settings);
    }
    if (isChanged(SPIFFS)) {
      const spiffs = readSpiffs(contentOf(flash, SPIFFS));
      empty(files);
      files.change(visibleFiles(spiffs).map(({ path, data }) => [path, data]));
      facts.files = fingerprint(files);
      facts.nameLength = spiffs.nameLength;
      facts.unmountable = spiffs.state === 'unrecognised';
    } else if (facts.files !== fingerprint(files) && [...files.entries()].length > 0) {
      // The files keep the layout of the firmware that wrote them, whichever comes next.
      facts.nameLength ??= this.#runningNameLength();
    }
    SLOTS.forEach((slot, index) => {
      if (isChanged(slot)) this.#bootloader.slots[index as 0 | 1].replace(contentOf(flash, slot));
    });
    if ([OTADATA, ...SLOTS].some(isChanged)) {
      this.#bootloader.select(readOtadata(contentOf(flash, OTADATA)).bootSlot === 0 ? 0 : 1);
    }
    writeRecord(state, 'flash', facts);
  }

  /** Erases NVS, where a board also keeps its certificate, SPIFFS and the core dump. */
  eraseData(): void {
    const { files, settings, state } = this.#shelves;
    empty(files);
    empty(settings);
    state.change(['flash:nvs', 'flash:spiffs', 'flash:coredump', 'identity'].map((name) => [name, null]));
    writeRecord(state, 'flash', { bootable: this.bootable, unmountable: false, nameLength: null });
  }

  get #facts(): Facts {
    const kept = readRecord(this.#shelves.state, 'flash') as Facts | undefined;
    return kept ?? { bootable: true, unmountable: false, nameLength: null };
  }

  #runningNameLength(): NameLength {
    const image = this.#bootloader.running.image();
    return typeof image !== 'string' && image.stock?.later === false ? 32 : 64;
  }

  #settingEntries(): NvsEntry[] {
    return new SettingsStore(this.#shelves.settings).list().map(({ type, value, ...name }) => {
      if (type === 'u16') return { ...name, type, value: Number(value) };
      return type === 'i64' ? { ...name, type, value: BigInt(value) } : { ...name, type: 'string', value };
    });
  }
}

function isBootable(flash: Buffer): boolean {
  const { valid, chipId } = parseAppImage(flash.subarray(0, PARTITION_TABLE_OFFSET));
  return (
    valid && chipId === ESP32_S3_CHIP_ID && parsePartitionTable(flash.subarray(PARTITION_TABLE_OFFSET)).valid
  );
}

function empty(shelf: Shelf): void {
  shelf.change(Array.from(shelf.entries(), ([name]) => [name, null]));
}

function fingerprint(shelf: Shelf): string {
  const hash = createHash('md5');
  for (const [name, bytes] of [...shelf.entries()].sort(([a], [b]) => (a < b ? -1 : 1))) {
    hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  }
  return hash.digest('hex');
}
