import { withoutSecret } from '../board/redaction.ts';
import { oneLine } from '../board/text.ts';
import { isObject, parseObject } from '../board/json.ts';

const MAX_WORDS_BYTES = 300;

/** A provider's own words from an error body, less the key, which some of them quote. */
export function providerWords(body: string, key: string): string {
  const words = findMessage(parseObject(body)) ?? body.slice(0, 4096).replace(/<[^<>]*>/g, ' ');
  return oneLine(withoutSecret(words, key).replace(/\s+/g, ' ').trim(), MAX_WORDS_BYTES);
}

function findMessage(value: unknown, depth = 0): string | undefined {
  if (typeof value === 'string') return value;
  if (!isObject(value) || depth > 2) return undefined;
  return findMessage(value.error ?? value.message ?? value.detail, depth + 1);
}
