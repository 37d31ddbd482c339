import { buffer } from 'node:stream/consumers';
import { Readable } from 'node:stream';
import { z } from 'zod';
import { ADVICE } from '../../api/advice.ts';
import type { DataProgress } from '../../api/app-data.ts';
import { FleetError } from '../../api/errors.ts';
import { KEY_FILE, parseKey } from '../secrets/data-key.ts';
import { DATABASE_FILE } from '../store/database-files.ts';
import { type Entry, notABackup, quoted, readArchive } from './archive.ts';
import { isKeptFile } from './layout.ts';

/** Comes first. The other entries are named as in a data folder. */
export const LABEL_FILE = 'backup.json';
export const FORMAT = 1;
const MAX_SMALL_ENTRY_BYTES = 4096;

const LABEL = z.object({
  format: z.int(),
  /** The app's. */
  version: z.string().max(64),
  madeAt: z.int().min(0).max(8.64e15),
  /** Of the database and the files beside it. */
  files: z.int(),
  bytes: z.int(),
});
export type Label = z.infer<typeof LABEL>;

export type Report = (progress: DataProgress) => void;

export function newerBackup({ version }: Label): FleetError {
  return new FleetError('invalid', `${ADVICE.backup.newer} (${version})`);
}

/** Counts the bytes of the entries that pass through it. */
export function meter(
  phase: DataProgress['phase'],
  total: number,
  report: Report,
): (content: Entry['content']) => AsyncGenerator<Uint8Array> {
  let done = 0;
  return async function* (content) {
    for await (const chunk of content) {
      report({ phase, done: (done += chunk.length), total });
      yield chunk;
    }
  };
}

/** Reads a backup to its end. `begin` gives what takes each file. The key is handed to nothing that could write it. */
export async function readBackup(
  path: string,
  passphrase: string,
  begin: (label: Label) => Promise<(file: Entry) => Promise<void>>,
): Promise<{ label: Label; key: Buffer | undefined }> {
  let opened: { label: Label; take: (file: Entry) => Promise<void> } | undefined;
  let key: Buffer | undefined;
  let bytes = 0;
  const names = new Set<string>();
  const unlikeLabel = (): FleetError =>
    new FleetError('invalid', `The backup does not hold the files that its ${LABEL_FILE} lists.`);

  await readArchive(path, passphrase, async (entry) => {
    const { name, size } = entry;
    if (!opened) {
      const label = await readLabel(entry);
      opened = { label, take: await begin(label) };
    } else if (name === KEY_FILE) {
      key = parseKey(await readSmall(entry));
    } else if (name === DATABASE_FILE || isKeptFile(name)) {
      if (names.has(name) || names.size >= opened.label.files || (bytes += size) > opened.label.bytes)
        throw unlikeLabel();
      names.add(name);
      await opened.take(entry);
    } else {
      throw new FleetError(
        'invalid',
        `The backup was refused: the path ${quoted(name)} leads outside the app's own data.`,
      );
    }
  });
  if (!opened) throw notABackup();
  if (!names.has(DATABASE_FILE) || names.size < opened.label.files) throw unlikeLabel();
  return { label: opened.label, key };
}

async function readLabel(entry: Entry): Promise<Label> {
  if (entry.name !== LABEL_FILE) throw notABackup();
  const label = LABEL.parse(JSON.parse(await readSmall(entry)));
  if (label.format > FORMAT) throw newerBackup(label);
  return label;
}

async function readSmall({ size, content }: Entry): Promise<string> {
  if (size > MAX_SMALL_ENTRY_BYTES) throw notABackup();
  return (await buffer(Readable.from(content))).toString();
}
