import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { parseSessionPath } from '../../../firmware/protocol/sessions.ts';
import { FleetError } from '../../api/errors.ts';
import type { MemoryResults, PlainFile } from '../../api/memory.ts';
import { isClutter, NAMES_FILE } from '../../api/plain-folder.ts';
import { exportNames } from './export-names.ts';
import type { FileData } from './history-queries.ts';

const TEXT_FILE = /\.(md|txt|json|jsonl)$/i;

export function toPlainFiles(files: FileData[]): MemoryResults['memory.export'] {
  const names = exportNames(files.map(({ path }) => path));
  const plain = files.map(({ path, data }, index) => ({
    path,
    name: names[index] ?? path,
    data: Buffer.from(data).toString('base64'),
  }));
  const renamed = plain.filter(({ name, path }) => name !== path).map(({ name, path }) => ({ name, path }));
  if (renamed.length === 0) return plain;
  const list = Buffer.from(`${JSON.stringify(renamed, null, 2)}\n`).toString('base64');
  return [...plain, { path: null, name: NAMES_FILE, data: list }];
}

export function fromPlainFiles(plain: PlainFile[]): FileData[] {
  const list = plain.find(({ name }) => name === NAMES_FILE);
  const paths = list ? readNames(list) : new Map<string, string>();
  const files = new Map<string, FileData>();
  for (const { name, data } of plain) {
    if (name === NAMES_FILE || isClutter(name)) continue;
    // macOS may hand names over decomposed.
    const path = paths.get(name.normalize('NFC')) ?? name.normalize('NFC');
    if (files.has(path)) throw new FleetError('invalid', `Two files would both become ${path}.`);
    files.set(path, { path, data: Buffer.from(data, 'base64') });
  }
  if (files.size === 0) throw new FleetError('invalid', 'The folder holds no files.');
  return [...files.values()];
}

/** Text as a board would have written it, with no byte-order mark and no CR. Other files are left alone. */
export function cleanText(path: string, data: Uint8Array): Uint8Array {
  if (!TEXT_FILE.test(path)) return data;
  if (isUtf8(data) && !data.includes(0)) return Buffer.from(withLineFeeds(new TextDecoder().decode(data)));
  // A power cut can tear a history within a character.
  if (parseSessionPath(path) && !data.includes(0)) return data;
  throw new FleetError('invalid', `${path} is not UTF-8 text. Save it as UTF-8.`);
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

function readNames({ data }: PlainFile): Map<string, string> {
  try {
    const json: unknown = JSON.parse(new TextDecoder().decode(Buffer.from(data, 'base64')));
    const names = z.array(z.object({ name: z.string(), path: z.string() })).parse(json);
    return new Map(names.map(({ name, path }) => [name, path]));
  } catch (cause) {
    throw new FleetError('invalid', `${NAMES_FILE} is damaged, so some files' paths are unknown.`, { cause });
  }
}
