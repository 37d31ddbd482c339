import { FleetError, toErrorData } from '../../api/errors.ts';
import { unpackIfGzip } from '../../formats/gzip.ts';

/** A file that a client has handed over, as an image. */
export function unpack(file: Uint8Array): Uint8Array {
  try {
    return unpackIfGzip(file);
  } catch (error) {
    throw new FleetError('bad-image', toErrorData(error).message);
  }
}
