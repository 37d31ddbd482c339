import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { readFlashDump } from '../formats/flash-dump.ts';
import type { SettingSeed } from './hardware/settings-store.ts';

const MAX_DUMP_BYTES = 32 * 1024 * 1024;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

export interface BoardData {
  files: [path: string, content: string | Uint8Array][];
  settings: SettingSeed[];
}

/** A dump's files, and those of its settings that the firmware can read. */
export async function readDump(path: string): Promise<BoardData> {
  const stored = await readFile(path);
  const gzipped = stored.subarray(0, GZIP_MAGIC.length).equals(GZIP_MAGIC);
  const { spiffs, nvs, problems } = readFlashDump(
    gzipped ? gunzipSync(stored, { maxOutputLength: MAX_DUMP_BYTES }) : stored,
  );
  if (!spiffs || spiffs.state === 'unrecognised') {
    const causes = problems.join(' ') || 'It ends before the file system.';
    throw new Error(`${path} is not a dump of a board's whole flash. ${causes}`);
  }
  // Of a damaged file, a board opens the first copy.
  const salvaged = spiffs.damaged.flatMap(({ copies }) => copies.slice(0, 1));
  return {
    files: [...spiffs.files, ...salvaged].map((file) => [file.path, file.data]),
    settings: (nvs?.entries ?? []).flatMap(({ namespace, key, type, value }) =>
      type === 'string' || type === 'u16' || type === 'i64'
        ? [{ namespace, key, type, value: String(value) }]
        : [],
    ),
  };
}
