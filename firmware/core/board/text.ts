import type { Utf8 } from '../../protocol/frames.ts';
import { utf8Length } from '../../protocol/utf8-length.ts';

/** The longest start of the text that fits in `maxBytes` of UTF-8 and ends on a whole code point. */
export function cutUtf8(text: string, maxBytes: number): string {
  if (text.length <= maxBytes && utf8Length(text) <= maxBytes) return text;
  let bytes = 0;
  let end = 0;
  for (const character of text) {
    bytes += character.length === 2 ? 4 : character < '\x80' ? 1 : character < '\u0800' ? 2 : 3;
    if (bytes > maxBytes) break;
    end += character.length;
  }
  return text.slice(0, end);
}

/** One line of at most `maxBytes`, safe for a terminal, with an ellipsis if it was cut. */
export function oneLine(text: string, maxBytes: number): string {
  const flat = text.slice(0, maxBytes + 1).replace(/[\p{Cc}\p{Cs}]/gu, ' ');
  return text.length <= maxBytes && utf8Length(flat) <= maxBytes ? flat : `${cutUtf8(flat, maxBytes - 3)}…`;
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** How many of the bytes come before an unfinished UTF-8 sequence at their end. */
export function wholeUtf8Length(bytes: Uint8Array): number {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes[bytes.length - back] ?? 0;
    if (byte < 0x80) break;
    if (byte >= 0xc0)
      return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

/** Decodes bytes that arrive cut anywhere. */
export class Utf8Stream {
  readonly #utf8: Utf8;
  #held: Uint8Array = new Uint8Array(0);

  constructor(utf8: Utf8) {
    this.#utf8 = utf8;
  }

  push(chunk: Uint8Array): string {
    const bytes = this.#held.length ? concatBytes([this.#held, chunk]) : chunk;
    const whole = wholeUtf8Length(bytes);
    this.#held = new Uint8Array(bytes.subarray(whole));
    return this.#utf8.decode(bytes.subarray(0, whole));
  }

  /** What is left when the stream ends inside a character. */
  end(): string {
    return this.#utf8.decode(this.#held);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
