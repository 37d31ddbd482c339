/** In an export, lists the names that differ from their paths, so that an import can undo the change. */
export const NAMES_FILE = 'mimifleet-names.json';

/** What a computer, and not the user, has put in a folder. */
export function isClutter(name: string): boolean {
  return /(^|\/)(\.git|\.DS_Store|__MACOSX|Thumbs\.db|desktop\.ini|\._[^/]*)(\/|$)/i.test(name);
}
