import { FleetError } from '../../api/errors.ts';
import { foldName } from './names.ts';

const MAX_TAG_LENGTH = 64;
const MAX_TAGS = 64;
const PREFIX = /^tag:/i;

/** The tag that a term of BOARDS names, or null if it names something else. */
export function tagIn(term: string): string | null {
  return PREFIX.test(term) ? foldTag(term) : null;
}

/** Tags that look alike when typed are one tag, with or without the `tag:` that selects it. */
function foldTag(text: string): string {
  return foldName(text).trim().replace(PREFIX, '').trim();
}

/** Why this cannot be a tag, or null if it can. */
function tagProblem(text: string): string | null {
  const tag = foldTag(text);
  if (tag === '' || tag.length > MAX_TAG_LENGTH) return `A tag has 1 to ${MAX_TAG_LENGTH} characters.`;
  return /[,\p{Cc}]/u.test(tag) ? 'A tag cannot hold a comma or a control character.' : null;
}

export function changeTags(tags: string[], add: string[], remove: string[]): string[] {
  const problem = add.map(tagProblem).find(Boolean);
  if (problem) throw new FleetError('invalid', problem);
  const changed = new Set([...tags, ...add.map(foldTag)]);
  for (const tag of remove) changed.delete(foldTag(tag));
  if (changed.size > MAX_TAGS) throw new FleetError('invalid', `A board has at most ${MAX_TAGS} tags.`);
  return [...changed].sort();
}
