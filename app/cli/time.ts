import { InvalidArgumentError } from 'commander';

const TIME = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d(?:\.\d+)?)?)? ?(Z|[+-]\d\d:\d\d)?$/;
const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

/** The first and last millisecond of the day, minute or second that is named. It is local unless it has a zone. */
export function parseSpan(text: string): { first: number; last: number } {
  const [, day = '', minute, second, zone = ''] = TIME.exec(text.trim()) ?? [];
  const at = (rest: string): number => Date.parse(`${day}T${rest}${zone}`);
  const first = at(`${minute ?? '00:00'}${second ?? ''}`);
  // Date takes 30 February for a day in March.
  if (Number.isNaN(first) || !new Date(day).toISOString().startsWith(day)) {
    throw new InvalidArgumentError('It must be a time like "2026-03-18 14:05".');
  }
  if (second?.includes('.')) return { first, last: first };
  return { first, last: at(`${minute ?? '23:59'}${second ?? ':59'}.999`) };
}

export function parseInterval(text: string): number {
  const [, count, unit = ''] = /^(\d+) ?([smhd])$/i.exec(text.trim()) ?? [];
  const seconds = Number(count) * (UNIT_SECONDS[unit.toLowerCase()] ?? NaN);
  if (Number.isSafeInteger(seconds)) return seconds;
  throw new InvalidArgumentError('It must be an interval like 90s, 30m, 2h or 1d.');
}

export function formatInterval(seconds: number): string {
  const [unit, size] = Object.entries(UNIT_SECONDS).findLast(([, each]) => seconds % each === 0) ?? ['s', 1];
  return `${seconds / size}${unit}`;
}
