import { readFleetDescriptor } from '../../../firmware/protocol/image.ts';
import { FleetError } from '../../api/errors.ts';
import {
  type AppDescriptor,
  ESP32_S3_CHIP_ID,
  parseAppImage,
  readAppDescriptor,
} from '../../formats/app-image.ts';
import { asBuffer, ERASED_BYTE, isErased, SECTOR_SIZE } from '../../formats/bytes.ts';
import { readFlashDump } from '../../formats/flash-dump.ts';
import { identify } from '../../formats/identify.ts';
import {
  contentOf,
  findData,
  fitsFlash,
  parsePartitionTable,
  type Partition,
  PARTITION_TABLE_OFFSET,
  PARTITION_TABLE_SIZE,
} from '../../formats/partition-table.ts';
import { readSpiffs } from '../../formats/spiffs.ts';
import { unpack } from '../images/unpack.ts';

/** The bootloader and the partition table. */
export const BOOT_REGION = { offset: 0, size: PARTITION_TABLE_OFFSET + SECTOR_SIZE };

export interface FlashImage {
  app: Buffer;
  descriptor: AppDescriptor;
  virtualOnly: boolean;
  /** Null for an app on its own, which goes by the board's table. */
  boot: { bytes: Buffer; partitions: Partition[] } | null;
  /** First contents, for a board that has none. */
  nvs: Buffer | null;
  spiffs: Buffer | null;
}

type Role = 'app' | 'bootloader' | 'partition-table' | 'spiffs' | 'nvs' | 'flash';
type Parts = Partial<Record<Role, { name: string; bytes: Buffer }>>;

/** Makes one image of a merged file, an app, or a build's separate files. Refuses what would not start. */
export function assembleImage(files: { name: string; bytes: Uint8Array }[]): FlashImage {
  const found = sortByRole(files);
  // A release has both, and its separate files say the same.
  const complete = found.app && found.bootloader && found['partition-table'];
  const parts = found.flash && !complete ? { ...splitMerged(found.flash), ...found } : found;
  const { app, bootloader, 'partition-table': table, nvs, spiffs } = parts;
  const descriptor = app && readAppDescriptor(app.bytes);
  if (!app || !descriptor) throw refusal(files.map(({ name }) => name).join(', '), 'holds no app');
  for (const { name, bytes } of bootloader ? [app, bootloader] : [app]) {
    const { valid, problems, chip, chipId } = parseAppImage(bytes);
    if (!valid) throw refusal(name, 'is damaged', problems);
    if (chipId !== ESP32_S3_CHIP_ID)
      throw refusal(name, `is built for the ${chip}, and the boards are ESP32-S3`);
  }
  const damage = spiffs ? readSpiffs(spiffs.bytes).problems : [];
  if (spiffs && damage.length > 0) throw refusal(spiffs.name, 'has a damaged file system', damage);
  return {
    app: app.bytes,
    descriptor,
    virtualOnly: readFleetDescriptor(app.bytes)?.virtualOnly ?? false,
    boot: joinBoot(bootloader, table),
    nvs: nvs?.bytes ?? null,
    spiffs: spiffs?.bytes ?? null,
  };
}

function sortByRole(files: { name: string; bytes: Uint8Array }[]): Parts {
  const parts: Parts = {};
  for (const { name, bytes: packed } of files) {
    const bytes = asBuffer(unpack(packed));
    const kind = identify(bytes);
    if (kind === 'unknown') throw refusal(name, 'is not an ESP32 image or partition');
    // The boot selection is always made anew, and erased flash says nothing.
    if (kind === 'otadata' || kind === 'blank') continue;
    const role = kind === 'app' && !readAppDescriptor(bytes) ? 'bootloader' : kind;
    const other = parts[role];
    if (other) throw refusal(name, `and ${other.name} are both for the same place. Give only one`);
    parts[role] = { name, bytes };
  }
  return parts;
}

function splitMerged({ name, bytes }: { name: string; bytes: Buffer }): Parts {
  const { partitions, bootApp, problems } = readFlashDump(bytes);
  if (!bootApp) throw refusal(name, 'holds no whole app', problems);
  const parts: Parts = {
    app: { name, bytes: withoutErasedSectors(contentOf(bytes, bootApp.partition)) },
    bootloader: { name, bytes: bytes.subarray(0, PARTITION_TABLE_OFFSET) },
    'partition-table': { name, bytes: bytes.subarray(PARTITION_TABLE_OFFSET) },
  };
  for (const kind of ['nvs', 'spiffs'] as const) {
    const partition = findData(partitions, kind);
    const content = partition && contentOf(bytes, partition);
    if (content?.length && !isErased(content)) parts[kind] = { name, bytes: content };
  }
  return parts;
}

function joinBoot(bootloader: Parts['bootloader'], table: Parts['partition-table']): FlashImage['boot'] {
  if (!bootloader || !table) {
    const lone = bootloader ?? table;
    if (lone)
      throw refusal(lone.name, `needs the ${bootloader ? 'partition table' : 'bootloader'} of its build`);
    return null;
  }
  const { valid, problems, partitions } = parsePartitionTable(table.bytes);
  if (!valid) throw refusal(table.name, 'is damaged', problems);
  const misfit = partitions.find((partition) => !fitsFlash(partition));
  if (misfit) {
    throw refusal(
      table.name,
      `has a partition, ${misfit.name}, that is not whole 4 KB sectors of the 16 MB that follow the table`,
    );
  }
  if (bootloader.bytes.length > PARTITION_TABLE_OFFSET) throw refusal(bootloader.name, 'overlaps the table');
  const bytes = Buffer.alloc(BOOT_REGION.size, ERASED_BYTE);
  bytes.set(bootloader.bytes);
  bytes.set(table.bytes.subarray(0, PARTITION_TABLE_SIZE), PARTITION_TABLE_OFFSET);
  return { bytes, partitions };
}

/** A signature may follow an image, so its end is where the erased flash begins. */
export function withoutErasedSectors(slot: Buffer): Buffer {
  let end = Math.ceil(slot.length / SECTOR_SIZE) * SECTOR_SIZE;
  while (end > 0 && isErased(slot.subarray(end - SECTOR_SIZE, end))) end -= SECTOR_SIZE;
  return slot.subarray(0, end);
}

function refusal(name: string, fault: string, details: string[] = []): FleetError {
  return new FleetError('bad-image', [`${name} ${fault}.`, ...details].join(' '));
}
