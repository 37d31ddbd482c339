import { parseSessionLine, type SessionLine } from '../../../firmware/protocol/sessions.ts';
import { jsonExcess } from '../json-limits.ts';

export const NEWLINE = 0x0a;
/**
 * Past these a file is no conversation, and would hold up the database. It is stored all the same. A file system
 * that is full of one-word messages has fewer lines.
 */
const MAX_LINES = 300_000;
const MAX_UNREADABLE = 10_000;
const MAX_LINE_BYTES = 1024 * 1024;

/** The messages of a session file. */
export function parseLines(data: Uint8Array): SessionLine[] {
  const decoder = new TextDecoder();
  const lines: SessionLine[] = [];
  let unreadable = 0;
  const take = (text: string): boolean => {
    const line = jsonExcess(text) ? null : parseSessionLine(text);
    if (line) lines.push({ ...line, content: line.content.toWellFormed() });
    else unreadable++;
    return line !== null;
  };
  const hasRoom = (): boolean => lines.length < MAX_LINES && unreadable < MAX_UNREADABLE;
  for (let start = 0, end; start < data.length && hasRoom(); start = end) {
    end = data.indexOf(NEWLINE, start) + 1 || data.length;
    const text = end - start > MAX_LINE_BYTES ? '' : decoder.decode(data.subarray(start, end));
    if (take(text)) continue;
    // Stock goes on writing on a line that a power cut has torn. Within a string, a quote is escaped.
    const parts = text.split(/(?=\{"role":)/);
    for (const part of parts.length > 1 ? parts : []) if (hasRoom()) take(part);
  }
  return lines;
}
