import { pathProblem, spaceFor } from '../../../firmware/protocol/paths.ts';
import { FleetError } from '../../api/errors.ts';
import type { FileListing } from '../../api/memory-records.ts';
import type { Member } from '../fleet/member.ts';
import type { FileChange } from './queries.ts';

/** The file system of a board that has not yet said how much room it has. */
const USUAL_SPACE = { totalBytes: 11_378_081, usedBytes: 0 };

/** Stock checked no names, and the files that it left stay writable. */
export function newPathProblem({ files }: FileListing, { path, data }: FileChange): string | null {
  return !data || files.some((file) => file.path === path) ? null : pathProblem(path);
}

/** Removals go first. A file that is replaced needs room for both versions for a moment. */
export function requireRoom({ record }: Member, { files, usage }: FileListing, edits: FileChange[]): void {
  const { totalBytes, usedBytes } = usage ?? USUAL_SPACE;
  const sizes = new Map(files.map(({ path, size }) => [path, size]));
  let free = totalBytes - usedBytes;
  for (const { path, data } of edits) if (!data) free += sizes.get(path) ?? 0;
  for (const { path, data } of edits) {
    if (!data) continue;
    const needed = spaceFor(data.length);
    if (needed > free) {
      throw new FleetError(
        'storage-full',
        `${path} needs ${Math.ceil(needed / 1024)} KB, and ${record.name} would have ${Math.max(0, Math.floor(free / 1024))} KB free. Nothing was sent.`,
      );
    }
    free -= needed - spaceFor(sizes.get(path) ?? 0);
  }
}
