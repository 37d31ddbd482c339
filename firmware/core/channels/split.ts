const BREAKS = ['\n\n', '\n', '。', ' '];
/** What belongs to the character before it: a low surrogate, an accent, a joiner, a variation selector, a skin tone. */
const CONTINUATION = /^(?:[\udc00-\udfff]|[\u0300-\u036f]|\u200d|\ufe0f|\u20e3|\ud83c[\udffb-\udfff])/;
/** Longer than any emoji. */
const LONGEST_CLUSTER = 32;

/** Cuts text into pieces of at most `limit` UTF-16 units, at a paragraph, line or word where one is near. */
export function splitText(text: string, limit: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > limit) {
    const length = cutPoint(text.slice(start, start + limit + 2), limit);
    pieces.push(text.slice(start, start + length));
    start += length;
  }
  return [...pieces, text.slice(start)];
}

function cutPoint(text: string, limit: number): number {
  for (const mark of BREAKS) {
    const at = text.lastIndexOf(mark, limit - mark.length);
    if (at > limit / 2) return at + mark.length;
  }
  for (let at = limit; at > Math.max(0, limit - LONGEST_CLUSTER); at--) {
    if (text[at - 1] !== '\u200d' && !CONTINUATION.test(text.slice(at, at + 2))) return at;
  }
  return text.slice(0, limit).isWellFormed() ? limit : limit - 1;
}
