import type { FileEntry } from './records.ts';

/** The text whose SHA-256 stands for a whole listing. */
export function listingText(files: FileEntry[]): string {
  return files
    .map(({ path, sha256 }) => `${path}\n${sha256}\n`)
    .sort()
    .join('');
}
