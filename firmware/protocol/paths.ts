import { MAX_PATH_BYTES } from './constants.ts';
import { utf8Length } from './utf8-length.ts';

/** The firmware's drafts and journal. They show only in a read of the raw flash, and are not the owner's files. */
export const SCRATCH_PREFIX = '.~';

/** Why a board would not create a file at this path, or null if it would. */
export function pathProblem(path: string): string | null {
  const size = utf8Length(path);
  if (size > MAX_PATH_BYTES) return `The path is ${size} bytes long, and the limit is ${MAX_PATH_BYTES}.`;
  if (/[\p{Cc}\p{Cs}\\]/u.test(path))
    return 'A path cannot hold a backslash, a control character or broken Unicode.';
  if (path.split('/').some((part) => ['', '.', '..'].includes(part))) {
    return 'A path must look like memory/MEMORY.md, with no leading slash and no empty, "." or ".." part.';
  }
  return path.startsWith(SCRATCH_PREFIX)
    ? `Names that start with "${SCRATCH_PREFIX}" are the firmware's own.`
    : null;
}

/** SPIFFS spends about 4% on page headers and indexes, and needs a few pages to create or rename a file. */
export function spaceFor(bytes: number): number {
  return bytes * 1.05 + 2048;
}
