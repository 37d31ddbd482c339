/** Scripts that are written without spaces, and pictures. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー\p{Extended_Pictographic}`;
const TOKEN = new RegExp(String.raw`([${UNSPACED}]\p{M}*)|(?:(?![${UNSPACED}])[\p{L}\p{N}]\p{M}*)+`, 'gu');
const ASCII = /^[\0-\x7f]*$/;

/** Marks a row that is one part of a long text. No text holds it, as it is no letter. */
export const PART_TERM = '\ue001';
/** Tokens take a hundred times the memory of their text, so a long one is read in stretches. */
const STRETCH = /[^]{1,65536}\S{0,1000}/gu;
const MAX_TOKENIZED_LENGTH = 256 * 1024;

/** A word, or one character of an unspaced script. */
export interface Token {
  term: string;
  start: number;
  end: number;
  unspaced: boolean;
}

/** Case, accents and full-width forms make no difference to a term. */
export function tokensOf(text: string): Token[] {
  return Array.from(
    text.slice(0, MAX_TOKENIZED_LENGTH).matchAll(TOKEN),
    ({ 0: raw, 1: unspaced, index }) => ({
      term: ASCII.test(raw) ? raw.toLowerCase() : fold(raw),
      start: index,
      end: index + raw.length,
      unspaced: unspaced !== undefined,
    }),
  ).filter(({ term }) => term !== '');
}

function fold(raw: string): string {
  const plain = raw
    .normalize('NFKD')
    .toUpperCase()
    .toLowerCase()
    .replace(/[\u0300-\u036f\ufe0e\ufe0f]/g, '');
  // SQLite's `ascii` tokenizer must see one term in it.
  return plain.replace(/[^a-z0-9\u0080-\u{10ffff}]/gu, '').normalize('NFC');
}

/** A term for each two unspaced characters side by side, which is far rarer than either. */
export function pairsOf(tokens: Token[]): string[] {
  return tokens.flatMap((first, index) => {
    const second = tokens[index + 1];
    return first.unspaced && second?.unspaced && first.end === second.start ? first.term + second.term : [];
  });
}

/** No text holds this term, as its first character is no letter. */
export function boardTerm(boardId: string): string {
  return `\ue000${boardId}`;
}

/** What the index is given for a text: its terms in order, then its pairs in order, then its board. */
export function indexedText(boardId: string, text: string): string {
  if (ASCII.test(text)) return `${text} ${boardTerm(boardId)}`;
  const terms: string[] = [];
  const pairs: string[] = [];
  for (const [stretch] of text.matchAll(STRETCH)) {
    const tokens = tokensOf(stretch);
    terms.push(tokens.map(({ term }) => term).join(' '));
    pairs.push(pairsOf(tokens).join(' '));
  }
  return [...terms, ...pairs, boardTerm(boardId)].filter(Boolean).join(' ');
}
