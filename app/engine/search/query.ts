import { pairAt, type Token, tokensOf } from './terms.ts';

/** What is typed beyond these is passed over, as it could only narrow a search that is narrow already. */
const MAX_QUERY_LENGTH = 1000;
const MAX_PHRASES = 32;
const MIN_PREFIX_LENGTH = 3;

/** Terms that must stand side by side. `isPrefix` is for a lone word, which may be the start of a longer one. */
export interface Phrase {
  tokens: Token[];
  isPrefix: boolean;
}

/** Each typed word, or text in quotes, is a phrase. Nothing else has a special meaning. */
export function parseQuery(text: string): Phrase[] {
  const parts = text.slice(0, MAX_QUERY_LENGTH).matchAll(/["“]([^"”]*)["”]|[^\s"“”，、]+/g);
  return Array.from(parts, ([whole, quoted]) => {
    const tokens = tokensOf(whole);
    const isPrefix = !quoted && tokens.length === 1 && (tokens[0]?.term.length ?? 0) >= MIN_PREFIX_LENGTH;
    return { tokens, isPrefix };
  })
    .filter(({ tokens }) => tokens.length > 0)
    .slice(0, MAX_PHRASES);
}

/** An FTS5 expression. `complete` gives the indexed terms that a word starts, or null if they are too many. */
export function matchExpression(phrases: Phrase[], complete: (start: string) => string[] | null): string {
  const parts = phrases.map(({ tokens, isPrefix }) => {
    const terms = tokens.map(({ term }) => term).join(' ');
    // SQLite would gather every match of a prefix before it gave the first.
    if (isPrefix) return anyOf(complete(terms)?.concat(terms)) ?? `"${terms}"*`;
    const pairs = tokens.flatMap((_, index) => pairAt(tokens, index) ?? []);
    return pairs.length > 0 && pairs.length === tokens.length - 1 ? `"${pairs.join(' ')}"` : `"${terms}"`;
  });
  return parts.join(' AND ');
}

export function anyOf(terms: string[] | undefined): string | undefined {
  return terms && `(${terms.map((term) => `"${term}"`).join(' OR ')})`;
}
