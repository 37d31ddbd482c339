import { readFile } from 'node:fs/promises';
import type { SettingType } from '../../firmware/core/host.ts';
import { asBuffer } from '../formats/bytes.ts';
import { readFlashDump } from '../formats/flash-dump.ts';
import { unpackIfGzip } from '../formats/gzip.ts';
import type { Nvs, NvsEntry } from '../formats/nvs.ts';
import { visibleFiles } from '../formats/spiffs.ts';
import type { SettingSeed } from './hardware/settings-store.ts';

export interface BoardData {
  files: [path: string, content: string | Uint8Array][];
  settings: SettingSeed[];
}

/** A dump's flash, its files, and those of its settings that the firmware can read. */
export async function readDump(path: string): Promise<BoardData & { flash: Buffer }> {
  const flash = asBuffer(unpackIfGzip(await readFile(path)));
  const { spiffs, nvs, problems } = readFlashDump(flash);
  if (!spiffs || spiffs.state === 'unrecognised') {
    const causes = problems.join(' ') || 'It ends before the file system.';
    throw new Error(`${path} is not a dump of a board's whole flash. ${causes}`);
  }
  return {
    flash,
    files: visibleFiles(spiffs).map((file) => [file.path, file.data]),
    settings: nvs ? readableSettings(nvs) : [],
  };
}

export function isReadable(entry: NvsEntry): entry is NvsEntry & { type: SettingType } {
  return entry.type === 'string' || entry.type === 'u16' || entry.type === 'i64';
}

export function readableSettings({ entries }: Nvs): SettingSeed[] {
  return entries.filter(isReadable).map((entry) => ({ ...entry, value: entry.value.toString() }));
}
