import { isUtf8 } from 'node:buffer';
import { FleetError } from '../../../api/errors.ts';
import { commandLine, MAX_LINE_BYTES, toolLine } from './quoting.ts';

export const MOUNT = '/spiffs/';
export const MEMORY_PATH = 'memory/MEMORY.md';

/**
 * The commands that write a file. Nothing in stock appends, so each piece ends in a marker, which the next
 * one replaces. Without tools there is only `memory_write`, and its one line.
 */
export function uploadLines(path: string, data: Uint8Array, hasTools: boolean): string[] {
  if (!isUtf8(data) || data.includes(0)) {
    throw new FleetError('invalid', `${path} is not UTF-8 text, which is all that stock's console carries.`);
  }
  const text = Buffer.from(data).toString();
  if (!hasTools) return [commandLine('memory_write', [text], path)];

  let marker = '<~>';
  for (let number = 0; text.includes(marker); number++) marker = `<~${number}>`;
  const lines: string[] = [];
  const lineFor = (content: string): string =>
    lines.length === 0
      ? toolLine('write_file', { path: MOUNT + path, content })
      : toolLine('edit_file', { path: MOUNT + path, old_string: marker, new_string: content });
  let piece = '';
  for (const character of text) {
    if (lineFor(piece + character + marker).length > MAX_LINE_BYTES) {
      lines.push(lineFor(piece + marker));
      piece = '';
    }
    piece += character;
  }
  lines.push(lineFor(piece));
  if (lines.some((line) => line.length > MAX_LINE_BYTES)) {
    throw new FleetError('invalid', `The name ${path} is too long for stock's console.`);
  }
  return lines;
}
