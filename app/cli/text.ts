import { createRequire } from 'node:module';
import type * as StringWidth from 'string-width';
import { inert } from './output.ts';

export const MISSING = '-';

const load = createRequire(import.meta.url);

/** The library takes as long to load as the rest of the program, and most tables are all ASCII. */
function stringWidth(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : (load('string-width') as typeof StringWidth).default(text);
}

/** Lines of aligned columns. Widths are the terminal's, in which a Chinese character takes two cells. */
export function table(rows: string[][], rightAligned: number[] = []): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell))));
  }
  const pad = (cell: string, column: number): string => {
    const space = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
    return rightAligned.includes(column) ? space + cell : cell + space;
  };
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

/** So that text from a board cannot pose as further rows. */
export function oneLine(text: string): string {
  return inert(text).replaceAll('\n', '\\n').replaceAll('\t', ' ');
}

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / 1024 ** 2).toFixed(2)} MB`;
}

/** Local time, as `2026-03-18 14:05:09`. */
export function formatTime(at: number | null): string {
  if (at === null) return MISSING;
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  // A board can report any number as a time.
  return Number.isNaN(local.getTime()) ? MISSING : local.toISOString().slice(0, 19).replace('T', ' ');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** By quarter, so that it seldom changes. */
export function describeProgress({
  phase,
  done,
  total,
}: {
  phase: string;
  done: number;
  total: number;
}): string {
  const quarters = total > 0 ? Math.floor((4 * done) / total) : 0;
  return quarters > 0 ? `${phase}, ${quarters * 25}%` : phase;
}
