import { asBuffer, ERASED_BYTE, hex, isErased, md5, readText, SECTOR_SIZE, textField } from './bytes.ts';

export const PARTITION_TABLE_OFFSET = 0x8000;
export const PARTITION_TABLE_SIZE = 0xc00;

export const PARTITION_TYPE = { app: 0, data: 1 } as const;
export const APP_SUBTYPE = { firstOta: 0x10, lastOta: 0x1f } as const;
export const DATA_SUBTYPE = { otadata: 0, phy: 1, nvs: 2, coredump: 3, spiffs: 0x82 } as const;

const ROW_SIZE = 32;
const ROW_MAGIC = 0x50aa;
const MD5_MAGIC = 0xebeb;
const FLAG_ENCRYPTED = 1;
const FLAG_READONLY = 2;

export interface Partition {
  name: string;
  type: number;
  subtype: number;
  offset: number;
  size: number;
  encrypted: boolean;
  readonly: boolean;
}

export interface PartitionTable {
  valid: boolean;
  problems: string[];
  partitions: Partition[];
}

/** The layout of every MimiClaw board, stock or managed. */
export const STOCK_PARTITIONS: readonly Partition[] = (
  [
    ['nvs', PARTITION_TYPE.data, DATA_SUBTYPE.nvs, 0x9000, 0x6000],
    ['otadata', PARTITION_TYPE.data, DATA_SUBTYPE.otadata, 0xf000, 0x2000],
    ['phy_init', PARTITION_TYPE.data, DATA_SUBTYPE.phy, 0x11000, 0x1000],
    ['ota_0', PARTITION_TYPE.app, APP_SUBTYPE.firstOta, 0x20000, 0x200000],
    ['ota_1', PARTITION_TYPE.app, APP_SUBTYPE.firstOta + 1, 0x220000, 0x200000],
    ['spiffs', PARTITION_TYPE.data, DATA_SUBTYPE.spiffs, 0x420000, 0xbd0000],
    ['coredump', PARTITION_TYPE.data, DATA_SUBTYPE.coredump, 0xff0000, 0x10000],
  ] as const
).map(([name, type, subtype, offset, size]) => ({
  name,
  type,
  subtype,
  offset,
  size,
  encrypted: false,
  readonly: false,
}));

export const FLASH_SIZE = 0x1000000;

/** Whether it is whole sectors of the flash, and an app or data lies after the table, so it can be written by itself. */
export function fitsFlash({ type, offset, size }: Partition): boolean {
  const isAligned = offset % SECTOR_SIZE === 0 && size % SECTOR_SIZE === 0;
  // ESP-IDF lets a table list the bootloader and itself, under types of their own.
  const isClear = offset > PARTITION_TABLE_OFFSET || type > PARTITION_TYPE.data;
  return isAligned && isClear && size > 0 && offset + size <= FLASH_SIZE;
}

export function findData(
  partitions: readonly Partition[],
  kind: keyof typeof DATA_SUBTYPE,
): Partition | undefined {
  return partitions.find(
    ({ type, subtype }) => type === PARTITION_TYPE.data && subtype === DATA_SUBTYPE[kind],
  );
}

export function stockPartition(name: 'nvs' | 'otadata' | 'ota_0' | 'ota_1' | 'spiffs'): Partition {
  return STOCK_PARTITIONS.find((partition) => partition.name === name) as Partition;
}

/** The same memory. */
export function contentOf(flash: Buffer, { offset, size }: { offset: number; size: number }): Buffer {
  return flash.subarray(offset, offset + size);
}

export function hasPartitionRow(bytes: Uint8Array): boolean {
  return bytes.length >= ROW_SIZE && asBuffer(bytes).readUInt16LE(0) === ROW_MAGIC;
}

/** Never throws: damage is listed in `problems`, beside the rows that came before it. */
export function parsePartitionTable(input: Uint8Array): PartitionTable {
  if (!hasPartitionRow(input)) {
    return { valid: false, problems: ['There is no partition table.'], partitions: [] };
  }
  const bytes = asBuffer(input).subarray(0, PARTITION_TABLE_SIZE);
  const partitions: Partition[] = [];
  let end = 0;
  for (; hasPartitionRow(bytes.subarray(end)); end += ROW_SIZE) partitions.push(readRow(bytes.subarray(end)));
  const problems = [...checkEnd(bytes, end), ...findOverlaps(partitions)];
  return { valid: problems.length === 0, problems, partitions };
}

export function buildPartitionTable(partitions: readonly Partition[]): Buffer {
  const capacity = PARTITION_TABLE_SIZE / ROW_SIZE - 2;
  if (partitions.length > capacity) throw new RangeError(`A table holds at most ${capacity} partitions.`);
  const rows = Buffer.concat(partitions.map(writeRow));
  const table = Buffer.alloc(PARTITION_TABLE_SIZE, ERASED_BYTE);
  table.set(rows);
  table.writeUInt16LE(MD5_MAGIC, rows.length);
  table.set(md5(rows), rows.length + 16);
  return table;
}

function readRow(row: Buffer): Partition {
  const flags = row.readUInt32LE(28);
  return {
    name: readText(row, 12, 16),
    type: row.readUInt8(2),
    subtype: row.readUInt8(3),
    offset: row.readUInt32LE(4),
    size: row.readUInt32LE(8),
    encrypted: (flags & FLAG_ENCRYPTED) !== 0,
    readonly: (flags & FLAG_READONLY) !== 0,
  };
}

function writeRow(partition: Partition): Buffer {
  const row = Buffer.alloc(ROW_SIZE);
  row.writeUInt16LE(ROW_MAGIC, 0);
  row.set([partition.type, partition.subtype], 2);
  row.writeUInt32LE(partition.offset, 4);
  row.writeUInt32LE(partition.size, 8);
  row.set(textField(partition.name, 16, 'partition name'), 12);
  row.writeUInt32LE(
    (partition.encrypted ? FLAG_ENCRYPTED : 0) | (partition.readonly ? FLAG_READONLY : 0),
    28,
  );
  return row;
}

function checkEnd(table: Buffer, end: number): string[] {
  const row = table.subarray(end, end + ROW_SIZE);
  if (row.length < ROW_SIZE) return ['The partition table is cut off.'];
  // The MD5 row is optional.
  if (isErased(row)) return [];
  if (row.readUInt16LE(0) !== MD5_MAGIC)
    return [`Row ${end / ROW_SIZE + 1} of the partition table is damaged.`];
  const matches = md5(table.subarray(0, end)).equals(row.subarray(16));
  return matches ? [] : ['The partition table is damaged: its rows do not match its MD5.'];
}

function findOverlaps(partitions: Partition[]): string[] {
  const sorted = partitions.toSorted((a, b) => a.offset - b.offset);
  return sorted.flatMap((partition, index) => {
    const before = sorted[index - 1];
    return before && before.offset + before.size > partition.offset
      ? [`Partitions ${before.name} and ${partition.name} overlap at ${hex(partition.offset)}.`]
      : [];
  });
}
