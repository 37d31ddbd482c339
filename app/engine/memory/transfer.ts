import { MAX_CHUNK_BYTES } from '../../../firmware/protocol/constants.ts';
import type { FileEntry } from '../../../firmware/protocol/records.ts';
import { FleetError } from '../../api/errors.ts';
import type { Connection } from '../drivers/link.ts';
import { sha256Of } from '../sha256.ts';
import type { Quota } from './quota.ts';

/** To guess wrongly that a file has only grown costs a second read, which a shorter start is not worth. */
const MIN_REUSED_BYTES = 1024;

export interface Download {
  data: Uint8Array;
  fetchedBytes: number;
}

interface Source {
  link: Connection;
  quota: Quota;
}

/** Fetches what follows `head`. Null means that the file has changed or gone meanwhile. */
export async function downloadRest(
  { link, quota }: Source,
  { path, size }: { path: string; size: number },
  head: Uint8Array,
  since?: string,
): Promise<Download | null> {
  quota.spendOnFile(size, head.length);
  const pieces = [head];
  for (let offset = head.length; offset < size; offset += MAX_CHUNK_BYTES) {
    const length = Math.min(MAX_CHUNK_BYTES, size - offset);
    const piece = await link.fetch('files.read', { path, offset, length, since }).catch((error: unknown) => {
      if (error instanceof FleetError && ['not-found', 'conflict'].includes(error.code)) return null;
      quota.refund(size - offset);
      throw error;
    });
    if (piece?.length !== length) return null;
    pieces.push(piece);
  }
  return { data: Buffer.concat(pieces), fetchedBytes: size - head.length };
}

/** Fetches the version with this hash; only its tail, if it has grown from `known`. */
export async function download(
  source: Source,
  file: FileEntry,
  known: Uint8Array | undefined,
): Promise<Download | null> {
  let fetchedBytes = 0;
  const mayHaveGrown = known && known.length >= MIN_REUSED_BYTES && known.length < file.size;
  for (const head of [...(mayHaveGrown ? [known] : []), new Uint8Array()]) {
    const fetched = await downloadRest(source, file, head);
    if (!fetched) return null;
    fetchedBytes += fetched.fetchedBytes;
    if (sha256Of(fetched.data) === file.sha256) return { data: fetched.data, fetchedBytes };
  }
  return null;
}

export async function upload(
  link: Connection,
  path: string,
  data: Uint8Array,
  baseSha256: string | null,
): Promise<void> {
  const file = { path, size: data.length, sha256: sha256Of(data), baseSha256 };
  let offset = 0;
  do {
    const attachment = data.subarray(offset, offset + MAX_CHUNK_BYTES);
    await link.call('files.write', { ...file, offset }, { attachment });
    offset += MAX_CHUNK_BYTES;
  } while (offset < data.length);
}
