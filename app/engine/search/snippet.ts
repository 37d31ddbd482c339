import type { SearchHit } from '../../api/memory-records.ts';
import type { Phrase } from './query.ts';
import { tokensOf } from './terms.ts';

const LEAD_LENGTH = 40;
const SNIPPET_LENGTH = 180;

type Range = SearchHit['marks'][number];

/** One line of text around the first match. */
export function snippetOf(text: string, phrases: Phrase[]): Pick<SearchHit, 'snippet' | 'marks'> {
  const [first = 0, firstEnd = 0] = firstMatch(text, phrases) ?? [];
  const from = Math.max(0, first - LEAD_LENGTH);
  const to = Math.max(from + SNIPPET_LENGTH, firstEnd);
  // Half a word, or half a surrogate pair, is dropped from each cut end.
  const lead =
    from > 0 ? `…${text.slice(from, first).replace(/^[\w\udc00-\udfff]*\s*/, '')}` : text.slice(0, first);
  const rest =
    to < text.length
      ? `${text.slice(firstEnd, to).replace(/\s*[\w\ud800-\udbff]*$/, '')}…`
      : text.slice(firstEnd);
  const snippet = (lead + text.slice(first, firstEnd) + rest).replace(/\s+/g, ' ').trim().toWellFormed();
  return { snippet, marks: matchesIn(snippet, phrases) };
}

/** A line at a time, so that a long file is read no further than need be. */
function firstMatch(text: string, phrases: Phrase[]): Range | undefined {
  for (const { 0: line, index } of text.matchAll(/.+/g)) {
    const [match] = matchesIn(line, phrases);
    if (match) return [index + match[0], index + match[1]];
  }
  return matchesIn(text, phrases)[0];
}

function matchesIn(text: string, phrases: Phrase[]): Range[] {
  const tokens = tokensOf(text);
  const ranges: Range[] = [];
  tokens.forEach(({ start }, at) => {
    const phrase = phrases.find(({ tokens: wanted, isPrefix }) =>
      wanted.every(({ term }, offset) => {
        const found = tokens[at + offset]?.term;
        return isPrefix ? found?.startsWith(term) : found === term;
      }),
    );
    const last = phrase && tokens[at + phrase.tokens.length - 1];
    if (last && start >= (ranges.at(-1)?.[1] ?? 0)) ranges.push([start, last.end]);
  });
  return ranges;
}
