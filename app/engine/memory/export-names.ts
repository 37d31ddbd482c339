import { isClutter, NAMES_FILE } from '../../api/plain-folder.ts';

const FORBIDDEN = /[<>:"\\|?*\p{Cc}\p{Cs}\p{Cf}\p{Cn}]|^ |[. ]$/gu;
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i;
/** Windows may have given such a name to a longer one. */
const SHORT_ALIAS = /~(?=\d+(\.[^.]*)?$)/;

/** A name for each path, in order, that Linux, macOS and Windows can all hold side by side in one folder. */
export function exportNames(paths: string[]): string[] {
  const taken = new Set([fold(NAMES_FILE)]);
  const take = (parent: string, part: string): string => {
    const safe = safePart(part);
    let name = parent + safe;
    for (let count = 2; taken.has(fold(name)); count++)
      name = parent + safe.replace(/(?<=.)\.[^.]*$|$/, ` (${count})$&`);
    taken.add(fold(name));
    return name;
  };
  const folders = new Map<string, string>();
  const folderOf = (path: string): string => {
    const end = path.lastIndexOf('/');
    if (end < 0) return '';
    const folder = path.slice(0, end);
    const name = folders.get(folder) ?? `${take(folderOf(folder), lastPart(folder))}/`;
    folders.set(folder, name);
    return name;
  };

  // Folders choose first, so that a clash renames one file. Then come the names that need no change.
  paths.forEach(folderOf);
  const isPlain = (path: string): boolean => safePart(lastPart(path)) === lastPart(path);
  const inTurn = [...paths.filter(isPlain), ...paths.filter((path) => !isPlain(path))];
  const names = new Map(inTurn.map((path) => [path, take(folderOf(path), lastPart(path))]));
  return paths.map((path) => names.get(path) ?? path);
}

function lastPart(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function safePart(part: string): string {
  const safe = part.normalize('NFC').replace(FORBIDDEN, '_').replace(SHORT_ALIAS, '_');
  return safe === '' || DEVICE.test(safe) || isClutter(safe) ? `_${safe}` : safe;
}

function fold(name: string): string {
  return name.normalize('NFD').toLowerCase().toUpperCase().normalize('NFD');
}
