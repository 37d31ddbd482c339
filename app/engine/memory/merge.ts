import { isUtf8 } from 'node:buffer';
import { diff3Merge } from 'node-diff3';
import { CRON_PATH } from '../../../firmware/protocol/job.ts';
import { mergeCron } from '../schedule/cron-document.ts';

/** Comparing lines takes quadratic time. Changes further apart than this are put to the user. */
const MAX_COMPARED_LINES = 2000;

export interface Sides<Value> {
  base: Value;
  mine: Value;
  theirs: Value;
}

/** Joins two changes of one file. Null if they clash, or the file is not text. */
export function mergeFile(path: string, sides: Sides<Uint8Array>): Uint8Array | null {
  if (path === CRON_PATH) return mergeCron(sides);
  const all = [sides.mine, sides.base, sides.theirs];
  // Two sound changes to JSON need not join into JSON.
  if (path.endsWith('.json') || !all.every((data) => isUtf8(data) && !data.includes(0))) return null;
  const texts = all.map((data) => Buffer.from(data).toString());
  const [mine = [], base = [], theirs = []] = texts.map(linesOf);
  const merged = mergeLines({ base, mine, theirs });
  if (!merged) return null;
  // The board's file keeps its own line endings.
  const newline = texts[2]?.includes('\r\n') ? '\r\n' : '\n';
  return Buffer.from(merged.map((line) => line + newline).join(''));
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/^\ufeff|\r?\n$/g, '').split(/\r?\n/);
}

function mergeLines({ base, mine, theirs }: Sides<string[]>): string[] | null {
  const sides = [mine, base, theirs];
  const shortest = Math.min(...sides.map((lines) => lines.length));
  const agreeAt = (index: number): boolean => sides.every((lines) => lines.at(index) === base.at(index));
  let start = 0;
  let end = 0;
  while (start < shortest && agreeAt(start)) start++;
  while (start + end < shortest && agreeAt(-end - 1)) end++;
  const middle = (lines: string[]): string[] => lines.slice(start, lines.length - end);
  if (sides.some((lines) => middle(lines).length > MAX_COMPARED_LINES)) return null;

  const parts = [base.slice(0, start)];
  for (const { ok, conflict } of diff3Merge(middle(mine), middle(base), middle(theirs))) {
    const lines = conflict ? joinAdditions({ mine: conflict.a, base: conflict.o, theirs: conflict.b }) : ok;
    if (!lines) return null;
    parts.push(lines);
  }
  return [...parts, base.slice(base.length - end)].flat();
}

/** Notes mostly grow at the end of a list, where lines that one side only added clash with nothing. */
function joinAdditions({ base, mine, theirs }: Sides<string[]>): string[] | null {
  const addedTo = (start: string[], lines: string[]): string[] | null =>
    start.every((line, index) => lines[index] === line) ? lines.slice(start.length) : null;
  const follow = (lines: string[], added: string[] | null): string[] | null =>
    added && [...lines, ...added.filter((line) => line.trim() === '' || !lines.includes(line))];
  return follow(theirs, addedTo(base, mine)) ?? follow(mine, addedTo(base, theirs));
}
