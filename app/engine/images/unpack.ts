import { gunzipSync } from 'node:zlib';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { MAX_UPLOAD_BYTES } from '../../api/limits.ts';

/** The magic number and the one method that gzip has. */
const GZIP = Buffer.from([0x1f, 0x8b, 0x08]);

/** Dumps are mostly erased flash, so people keep them compressed. */
export function unpack(file: Uint8Array): Uint8Array {
  if (!GZIP.equals(file.subarray(0, GZIP.length))) return file;
  try {
    return gunzipSync(file, { maxOutputLength: MAX_UPLOAD_BYTES });
  } catch (error) {
    throw new FleetError('bad-image', `The gzip file cannot be unpacked: ${toErrorData(error).message}.`);
  }
}
