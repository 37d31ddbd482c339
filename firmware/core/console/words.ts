import { BoardError } from '../../protocol/errors.ts';
import { SECRET_MASK } from '../../protocol/settings.ts';
import type { Command } from './command.ts';

/**
 * Splits a line as stock does: on spaces, with `"` grouping only at a word's start, and a backslash
 * escaping itself, a quote or a space. Any other backslash pair, which stock drops, is kept.
 */
export function splitWords(line: string): { words: string[]; unclosed: boolean } {
  const words: string[] = [];
  let word: string | null = null;
  let quoted = false;
  for (const [token] of line.matchAll(/\\[\\" ]|[^\\" ]+|./gs)) {
    if (word === null && token === '"') {
      [word, quoted] = ['', true];
    } else if (token === (quoted ? '"' : ' ')) {
      if (word !== null) words.push(word);
      [word, quoted] = [null, false];
    } else {
      word = (word ?? '') + (token.startsWith('\\') ? token.slice(-1) : token);
    }
  }
  return { words: word === null ? words : [...words, word], unclosed: quoted };
}

/** Checks what follows a command's name against its `args`, with stock's messages. */
export function parseArguments(
  name: string,
  { args = '', freeText, secretFrom }: Command,
  rest: string,
): string[] {
  const { words, unclosed } = splitWords(rest);
  // Stock needs `--` before a value that starts with a dash. No command has options, so here it is optional.
  if (words.includes('--')) words.splice(words.indexOf('--'), 1);
  const isOneQuotation = words.length === 1 && !unclosed && /^ *(-- +)?"/.test(rest);
  if (freeText && rest.trim() && !isOneQuotation) return [rest.trim()];
  if (unclosed) throw new BoardError('invalid', `${name}: a quote is not closed`);

  const slots = args.split(' ').filter(Boolean);
  const missing = slots[words.length];
  if (missing?.startsWith('<')) throw new BoardError('invalid', `${name}: missing option ${missing}`);
  const extra = words[slots.length];
  if (extra === undefined) return words;
  throw new BoardError(
    'invalid',
    `${name}: unexpected argument "${secretFrom === undefined ? extra : SECRET_MASK}"`,
  );
}
