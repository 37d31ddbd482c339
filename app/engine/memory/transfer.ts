import { MAX_CHUNK_BYTES } from '../../../firmware/protocol/constants.ts';
import type { FileEntry } from '../../../firmware/protocol/records.ts';
import { FleetError } from '../../api/errors.ts';
import type { Connection } from '../drivers/link.ts';
import { sha256Of } from '../sha256.ts';

/**
 * Fetches the listed version of a file; only its tail, if it has grown from `known`.
 * Null means that the file has changed or gone since it was listed.
 */
export async function download(
  link: Connection,
  { path, size, sha256 }: FileEntry,
  known: Uint8Array | undefined,
): Promise<{ data: Uint8Array; fetchedBytes: number } | null> {
  let fetchedBytes = 0;
  const whole = new Uint8Array();
  for (const head of known?.length && known.length < size ? [known, whole] : [whole]) {
    const pieces = [head];
    for (let offset = head.length; offset < size; offset += MAX_CHUNK_BYTES) {
      const length = Math.min(MAX_CHUNK_BYTES, size - offset);
      const piece = await link.fetch('files.read', { path, offset, length }).catch((error: unknown) => {
        if (error instanceof FleetError && error.code === 'not-found') return null;
        throw error;
      });
      if (piece?.length !== length) return null;
      pieces.push(piece);
      fetchedBytes += length;
    }
    const data = Buffer.concat(pieces);
    if (sha256Of(data) === sha256) return { data, fetchedBytes };
  }
  return null;
}

export async function upload(
  link: Connection,
  path: string,
  data: Uint8Array,
  baseSha256: string | null | undefined,
): Promise<void> {
  const file = { path, size: data.length, sha256: sha256Of(data), baseSha256 };
  let offset = 0;
  do {
    const attachment = data.subarray(offset, offset + MAX_CHUNK_BYTES);
    await link.call('files.write', { ...file, offset }, { attachment });
    offset += MAX_CHUNK_BYTES;
  } while (offset < data.length);
}
