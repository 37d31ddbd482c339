import { countOf, hex, readText } from './bytes.ts';
import { ITEM_TYPE, type NvsItem, readNvsItems } from './nvs-pages.ts';

type NvsValue =
  | { type: 'u8' | 'i8' | 'u16' | 'i16' | 'u32' | 'i32'; value: number }
  | { type: 'u64' | 'i64'; value: bigint }
  | { type: 'string'; value: string }
  | { type: 'blob'; value: Buffer };

export type NvsEntry = NvsValue & { namespace: string; key: string };

export interface Nvs {
  /** Sorted by namespace and key. */
  entries: NvsEntry[];
  /** These name keys, never values. */
  problems: string[];
}

/** Its entries give each other namespace's index, by name. */
export const NAMESPACE_DIRECTORY = 0;

const DECODERS = new Map<number, (data: Buffer) => NvsValue>([
  [0x01, (data) => ({ type: 'u8', value: data.readUInt8() })],
  [0x11, (data) => ({ type: 'i8', value: data.readInt8() })],
  [0x02, (data) => ({ type: 'u16', value: data.readUInt16LE() })],
  [0x12, (data) => ({ type: 'i16', value: data.readInt16LE() })],
  [0x04, (data) => ({ type: 'u32', value: data.readUInt32LE() })],
  [0x14, (data) => ({ type: 'i32', value: data.readInt32LE() })],
  [0x08, (data) => ({ type: 'u64', value: data.readBigUInt64LE() })],
  [0x18, (data) => ({ type: 'i64', value: data.readBigInt64LE() })],
  [ITEM_TYPE.string, (data) => ({ type: 'string', value: readText(data, 0, data.length) })],
  [ITEM_TYPE.wholeBlob, (data) => ({ type: 'blob', value: Buffer.from(data) })],
]);

/** The settings that a board would see after mounting these bytes. Never throws. */
export function readNvs(bytes: Uint8Array): Nvs {
  const { items, problems } = readNvsItems(bytes);
  const namespaces = new Map<number, string>();
  const chunks = new Map<string, Buffer>();
  // A new value is written before the old one is erased, so after a power cut the later of two wins.
  const latest = new Map<string, NvsItem>();
  for (const item of items) {
    if (item.namespaceIndex === NAMESPACE_DIRECTORY) namespaces.set(item.data[0] ?? 0, item.key);
    else if (item.type === ITEM_TYPE.blobChunk) chunks.set(chunkId(item, item.chunk), item.data);
    else latest.set(`${item.namespaceIndex}/${item.key}`, item);
  }

  const entries: NvsEntry[] = [];
  let homeless = 0;
  for (const item of latest.values()) {
    const namespace = namespaces.get(item.namespaceIndex);
    const isBlob = item.type === ITEM_TYPE.blobIndex;
    const value = isBlob ? joinBlob(item, chunks) : DECODERS.get(item.type)?.(item.data);
    if (namespace === undefined) homeless++;
    else if (value) entries.push({ namespace, key: item.key, ...value });
    else {
      const fault = isBlob ? 'lacks part of its data' : `has the unknown type ${hex(item.type)}`;
      problems.push(`The setting ${namespace}/${item.key} ${fault}.`);
    }
  }
  if (homeless > 0)
    problems.push(`${countOf(homeless, 'setting belongs', 'settings belong')} to no namespace.`);

  const order = ({ namespace, key }: NvsEntry): string => `${namespace}\0${key}`;
  return { entries: entries.sort((a, b) => (order(a) < order(b) ? -1 : 1)), problems };
}

function joinBlob(index: NvsItem, chunks: Map<string, Buffer>): NvsValue | undefined {
  const first = index.data.readUInt8(5);
  const parts = Array.from({ length: index.data.readUInt8(4) }, (_, part) =>
    chunks.get(chunkId(index, first + part)),
  );
  if (!parts.every((part) => part !== undefined)) return undefined;
  const value = Buffer.concat(parts);
  return value.length === index.data.readUInt32LE(0) ? { type: 'blob', value } : undefined;
}

function chunkId({ namespaceIndex, key }: NvsItem, chunk: number): string {
  return `${namespaceIndex}/${chunk}/${key}`;
}
