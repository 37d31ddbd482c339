import { type AppImage, parseAppImage } from './app-image.ts';
import { isErased } from './bytes.ts';
import { type Nvs, readNvs } from './nvs.ts';
import { type Otadata, readOtadata } from './otadata.ts';
import {
  APP_SUBTYPE,
  DATA_SUBTYPE,
  parsePartitionTable,
  type Partition,
  PARTITION_TABLE_OFFSET,
  PARTITION_TYPE,
} from './partition-table.ts';
import { readSpiffs, type Spiffs } from './spiffs.ts';

interface FlashApp {
  partition: Partition;
  /** Null if the slot is erased, or lies beyond the end of the bytes. */
  image: AppImage | null;
}

/** A part is null if the table has no such partition, or the bytes end before it, as a merged image's may. */
export interface FlashDump {
  bootloader: AppImage;
  partitions: Partition[];
  apps: FlashApp[];
  /** The app that would start: the selected one or, if that is not whole, the first that is. */
  bootApp: (FlashApp & { image: AppImage }) | null;
  otadata: Otadata | null;
  nvs: Nvs | null;
  spiffs: Spiffs | null;
  /** Those of all the parts. A half-written spare slot is none, as any interrupted update leaves one. */
  problems: string[];
}

/** Reads an ESP32-S3's flash from offset 0: a dump or a merged image, whole or short. Never throws. */
export function readFlashDump(bytes: Uint8Array): FlashDump {
  const bootloader = parseAppImage(bytes.subarray(0, PARTITION_TABLE_OFFSET));
  const table = parsePartitionTable(bytes.subarray(PARTITION_TABLE_OFFSET));
  const contentOf = ({ offset, size }: Partition): Uint8Array => bytes.subarray(offset, offset + size);
  const readData = <Part>(subtype: number, read: (content: Uint8Array) => Part): Part | null => {
    const partition = table.partitions.find(
      (row) => row.type === PARTITION_TYPE.data && row.subtype === subtype,
    );
    return partition && partition.offset < bytes.length ? read(contentOf(partition)) : null;
  };

  const apps = table.partitions
    .filter(({ type }) => type === PARTITION_TYPE.app)
    .map((partition) => {
      const content = contentOf(partition);
      return { partition, image: content.length === 0 || isErased(content) ? null : parseAppImage(content) };
    });
  const otadata = readData(DATA_SUBTYPE.otadata, (content) =>
    readOtadata(content, apps.filter(isOtaSlot).length),
  );
  const nvs = readData(DATA_SUBTYPE.nvs, readNvs);
  const spiffs = readData(DATA_SUBTYPE.spiffs, readSpiffs);
  const selected = selectApp(apps, otadata);
  const bootApp = [selected, ...apps].find(
    (app): app is FlashApp & { image: AppImage } => !!app?.image?.valid,
  );

  const problems = [
    ...bootloader.problems.map((problem) => `Bootloader: ${problem}`),
    ...table.problems,
    ...(selected ? checkSelected(selected) : []),
    ...[otadata, nvs, spiffs].flatMap((part) => part?.problems ?? []),
  ];
  return {
    bootloader,
    partitions: table.partitions,
    apps,
    bootApp: bootApp ?? null,
    otadata,
    nvs,
    spiffs,
    problems,
  };
}

function isOtaSlot({ partition }: FlashApp): boolean {
  return partition.subtype >= APP_SUBTYPE.firstOta && partition.subtype <= APP_SUBTYPE.lastOta;
}

function selectApp(apps: FlashApp[], otadata: Otadata | null): FlashApp | undefined {
  const withSubtype = (subtype: number): FlashApp | undefined =>
    apps.find(({ partition }) => partition.subtype === subtype);
  const slot = withSubtype(APP_SUBTYPE.firstOta + (otadata?.bootSlot ?? 0));
  return otadata?.selected ? slot : (withSubtype(APP_SUBTYPE.factory) ?? slot);
}

function checkSelected({ partition, image }: FlashApp): string[] {
  const problems = image?.problems ?? ['It is selected to start, but holds no app.'];
  return problems.map((problem) => `${partition.name}: ${problem}`);
}
