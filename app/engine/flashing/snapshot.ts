import { SCRATCH_PREFIX } from '../../../firmware/protocol/paths.ts';
import {
  APP_HEAD_SIZE,
  type AppDescriptor,
  parseAppImage,
  readAppDescriptor,
} from '../../formats/app-image.ts';
import { appSlots, readBootOrder } from '../../formats/boot-order.ts';
import { ERASED_BYTE, SECTOR_SIZE } from '../../formats/bytes.ts';
import { type Nvs, readNvs } from '../../formats/nvs.ts';
import { OTA_RECORD_SIZE } from '../../formats/otadata.ts';
import {
  contentOf,
  DATA_SUBTYPE,
  findData,
  fitsFlash,
  FLASH_SIZE,
  parsePartitionTable,
  type Partition,
  PARTITION_TABLE_OFFSET,
  PARTITION_TABLE_SIZE,
  PARTITION_TYPE,
  STOCK_PARTITIONS,
} from '../../formats/partition-table.ts';
import { readSpiffs, type Spiffs, type SpiffsFile, visibleFiles } from '../../formats/spiffs.ts';
import { BOOT_REGION } from './image.ts';
import type { Session } from './job.ts';
import { readFileSystem, readUnlessErased } from './read-files.ts';

const KNOWN_DATA: number[] = Object.values(DATA_SUBTYPE);

export interface Layout {
  hasTable: boolean;
  /** MimiClaw's, for a board that has no table. */
  partitions: readonly Partition[];
  /** The slots that begin with an app, the selected one first. */
  apps: { partition: Partition; descriptor: AppDescriptor }[];
}

/** What a board held. `flash` has each part at its offset, and is erased where nothing was read. */
export interface Snapshot extends Layout {
  flash: Buffer;
  nvs: Nvs;
  spiffs: Spiffs;
}

/** A glance at what the board runs. */
export async function readLayout(
  { loader }: Session,
  flash = Buffer.alloc(FLASH_SIZE, ERASED_BYTE),
): Promise<Layout> {
  await loader.read([{ offset: PARTITION_TABLE_OFFSET, size: PARTITION_TABLE_SIZE }], flash);
  const { partitions } = layoutOf(flash);
  const otadata = findData(partitions, 'otadata');
  const records = otadata ? [otadata.offset, otadata.offset + SECTOR_SIZE] : [];
  await loader.read(
    [
      ...records.map((offset) => ({ offset, size: OTA_RECORD_SIZE })),
      ...appSlots(partitions).map(({ offset }) => ({ offset, size: APP_HEAD_SIZE })),
    ],
    flash,
  );
  return layoutOf(flash);
}

export async function readSnapshot(session: Session, withApp: boolean): Promise<Snapshot> {
  const flash = Buffer.alloc(FLASH_SIZE, ERASED_BYTE);
  const { partitions, apps } = await readLayout(session, flash);
  const [nvs, spiffs] = [findData(partitions, 'nvs'), findData(partitions, 'spiffs')];
  await session.loader.read(nvs ? [BOOT_REGION, nvs] : [BOOT_REGION], flash);
  if (spiffs) await readFileSystem(session, spiffs, flash);
  // Another project may keep its data in partitions of other kinds.
  const others = partitions.filter(
    ({ type, subtype }) => type !== PARTITION_TYPE.app && !KNOWN_DATA.includes(subtype),
  );
  if (withApp && others.length > 0) await readUnlessErased(session, others, flash);
  for (const { partition } of withApp ? apps : []) {
    await readUnlessErased(session, [partition], flash);
    if (parseAppImage(contentOf(flash, partition)).valid) break;
  }
  return toSnapshot(flash);
}

export function toSnapshot(flash: Buffer): Snapshot {
  const layout = layoutOf(flash);
  const content = (kind: 'nvs' | 'spiffs'): Buffer => {
    const partition = findData(layout.partitions, kind);
    return partition ? contentOf(flash, partition) : Buffer.alloc(SECTOR_SIZE, ERASED_BYTE);
  };
  return { ...layout, flash, nvs: readNvs(content('nvs')), spiffs: readSpiffs(content('spiffs')) };
}

/** The app that starts, if the snapshot holds all of it. */
export function wholeApp({ apps, flash }: Snapshot): Layout['apps'][number] | undefined {
  return apps.find(({ partition }) => parseAppImage(contentOf(flash, partition)).valid);
}

export function runningApp(snapshot: Snapshot): AppDescriptor | undefined {
  return (wholeApp(snapshot) ?? snapshot.apps[0])?.descriptor;
}

/** Without the firmware's scratch files. Of a damaged file, what the board itself would read. */
export function ownersFiles({ spiffs }: Snapshot): SpiffsFile[] {
  return visibleFiles(spiffs).filter(({ path }) => !path.startsWith(SCRATCH_PREFIX));
}

function layoutOf(flash: Buffer): Layout {
  const table = parsePartitionTable(flash.subarray(PARTITION_TABLE_OFFSET));
  const hasTable = table.valid && table.partitions.every(fitsFlash);
  const partitions = hasTable ? table.partitions : STOCK_PARTITIONS;
  const apps = readBootOrder(flash, partitions).slots.flatMap((partition) => {
    const descriptor = readAppDescriptor(contentOf(flash, partition));
    return descriptor ? [{ partition, descriptor }] : [];
  });
  return { hasTable, partitions, apps };
}
