import { gunzipSync } from 'node:zlib';
import { FLASH_SIZE } from './partition-table.ts';

/** The magic number and the one method that gzip has. */
const GZIP = Buffer.from([0x1f, 0x8b, 0x08]);
const MAX_UNPACKED_BYTES = 2 * FLASH_SIZE;

/** Dumps are mostly erased flash, so people keep them compressed. Other bytes come back as they are. */
export function unpackIfGzip(file: Uint8Array): Uint8Array {
  if (!GZIP.equals(file.subarray(0, GZIP.length))) return file;
  try {
    return gunzipSync(file, { maxOutputLength: MAX_UNPACKED_BYTES });
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason =
      code === 'ERR_BUFFER_TOO_LARGE' ? `it holds more than ${MAX_UNPACKED_BYTES / 1024 ** 2} MB` : message;
    throw new Error(`The gzip file cannot be unpacked: ${reason}.`, { cause });
  }
}
