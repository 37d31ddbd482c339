import { boardTerm, pairsOf, tokensOf, type Token } from './terms.ts';

/** What is typed beyond these is passed over, as it could only narrow a search that is narrow already. */
export const MAX_QUERY_LENGTH = 1000;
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

/** An FTS5 expression. A term holds no quote, so none needs escaping. */
export function matchExpression(phrases: Phrase[], boardIds: string[] | undefined): string {
  const parts = phrases.map(({ tokens, isPrefix }) => {
    const pairs = pairsOf(tokens);
    const terms =
      pairs.length > 0 && pairs.length === tokens.length - 1 ? pairs : tokens.map(({ term }) => term);
    return `"${terms.join(' ')}"${isPrefix ? '*' : ''}`;
  });
  if (boardIds) parts.push(`(${boardIds.map((id) => `"${boardTerm(id)}"`).join(' OR ')})`);
  return parts.join(' AND ');
}
