import type { Member } from './member.ts';

const MAX_NAME_LENGTH = 64;

/** Names that look alike when typed are the same name. */
export function foldName(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

/** An id may be written as a MAC is. */
export function foldId(term: string): string {
  return term.toLowerCase().replace(/[:-]/g, '');
}

/** Why BOARDS could not tell this name from something else, or null if it can. */
export function nameProblem(name: string, others: Member[]): string | null {
  const folded = foldName(name);
  if (name === '' || name.length > MAX_NAME_LENGTH) return `A name has 1 to ${MAX_NAME_LENGTH} characters.`;
  if (/[,\p{Cc}]/u.test(name)) return 'A name cannot hold a comma or a control character.';
  if (folded === 'all' || folded.startsWith('tag:') || /^[0-9a-f]{12}$/.test(foldId(name))) {
    return `"${name}" would be taken for an id or a group of boards. Choose another name.`;
  }
  const taken = others.some(({ adopted, record }) => adopted && foldName(record.name) === folded);
  return taken ? `Another board is called "${name}".` : null;
}
