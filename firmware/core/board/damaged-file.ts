import { BoardError } from '../../protocol/errors.ts';

/** The file is listed, but its flash pages cannot be read, as after a power cut under stock firmware. */
export class DamagedFile extends BoardError {}

/** Gives null where `read` meets a damaged file, for work that can do without it. */
export function unlessDamaged<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof DamagedFile) return null;
    throw error;
  }
}
