import { type AppImage, parseAppImage } from './app-image.ts';
import { readBootOrder } from './boot-order.ts';
import { asBuffer, isErased } from './bytes.ts';
import { type Nvs, readNvs } from './nvs.ts';
import type { Otadata } from './otadata.ts';
import {
  contentOf,
  type DATA_SUBTYPE,
  findData,
  parsePartitionTable,
  type Partition,
  PARTITION_TABLE_OFFSET,
  PARTITION_TYPE,
} from './partition-table.ts';
import { readSpiffs, type Spiffs } from './spiffs.ts';

/** A factory app, 16 slots and a test app. A damaged table could have one large image hashed for each of its rows. */
const MAX_APPS = 18;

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
export function readFlashDump(input: Uint8Array): FlashDump {
  const bytes = asBuffer(input);
  const bootloader = parseAppImage(bytes.subarray(0, PARTITION_TABLE_OFFSET));
  const table = parsePartitionTable(bytes.subarray(PARTITION_TABLE_OFFSET));
  const readData = <Part>(
    kind: keyof typeof DATA_SUBTYPE,
    read: (content: Uint8Array) => Part,
  ): Part | null => {
    const partition = findData(table.partitions, kind);
    return partition && partition.offset < bytes.length ? read(contentOf(bytes, partition)) : null;
  };

  const apps = table.partitions
    .filter(({ type }) => type === PARTITION_TYPE.app)
    .slice(0, MAX_APPS)
    .map((partition) => {
      const content = contentOf(bytes, partition);
      return { partition, image: content.length === 0 || isErased(content) ? null : parseAppImage(content) };
    });
  const { slots, otadata } = readBootOrder(bytes, table.partitions);
  const nvs = readData('nvs', readNvs);
  const spiffs = readData('spiffs', readSpiffs);
  const inOrder = slots.flatMap((slot) => apps.filter(({ partition }) => partition === slot));
  const [selected] = inOrder;
  const bootApp = inOrder.find((app): app is FlashApp & { image: AppImage } => !!app.image?.valid);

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

function checkSelected({ partition, image }: FlashApp): string[] {
  const problems = image?.problems ?? ['It is selected to start, but holds no app.'];
  return problems.map((problem) => `${partition.name}: ${problem}`);
}
