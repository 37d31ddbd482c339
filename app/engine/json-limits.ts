/** Deeper than a board's own stack can parse, and well within what V8 can copy, compare and print. */
const MAX_JSON_DEPTH = 500;
/** A listing of the most files that SPIFFS can hold has two thirds as many. */
const MAX_JSON_VALUES = 200_000;

const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c];
/** `[` and `]` differ from these by one bit. */
const [OPEN, CLOSE, BRACE_BIT] = [0x7b, 0x7d, 0x20];

/**
 * How JSON from a board is too much to parse, or null if it is not. `JSON.parse` has no limits, and makes
 * fifty bytes of heap from a bracket.
 */
export function jsonExcess(json: string): string | null {
  if (json.length <= MAX_JSON_DEPTH) return null;
  let depth = 0;
  let values = 0;
  let inText = false;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) inText = !inText;
    else if (inText) at += Number(code === BACKSLASH);
    else if ((code | BRACE_BIT) === CLOSE) depth--;
    else if (code === COMMA) values++;
    else if ((code | BRACE_BIT) === OPEN) {
      values++;
      if (++depth > MAX_JSON_DEPTH) return `nested more than ${MAX_JSON_DEPTH} deep`;
    }
  }
  return values > MAX_JSON_VALUES ? `of more than ${MAX_JSON_VALUES} values` : null;
}
