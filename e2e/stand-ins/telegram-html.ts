const TAGS = ['a', 'b', 'strong', 'i', 'em', 'u', 'ins', 's', 'strike', 'del', 'code', 'pre', 'blockquote'];
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"' };

/** The text that a reader sees of a message in Telegram's HTML. Throws Telegram's complaint about bad markup. */
export function visibleText(html: string): string {
  const open: string[] = [];
  const text = html.replace(/<(\/?)([^\s<>]*)((?: [\w-]+="[^"]*")*)(>?)|&(lt|gt|amp|quot);/g, (...match) => {
    const [, closing, tag, , end, entity] = match;
    if (entity) return ENTITIES[entity]!;
    if (!TAGS.includes(tag)) throw new Error(`Unsupported start tag "${tag}"`);
    if (!end) throw new Error('Unclosed start tag');
    if (!closing) open.push(tag);
    else if (open.pop() !== tag) throw new Error(`Unmatched end tag "${tag}"`);
    return '';
  });
  if (open.length > 0) throw new Error(`Can't find end tag corresponding to start tag "${open.pop()}"`);
  return text;
}
