const NAME = String.raw`(?:[A-Za-z]{3,}|<[A-Za-z0-9+-]{3,}>)`;
const TIME = String.raw`[+-]?\d{1,3}(?::\d{1,2}){0,2}`;
const RULE = String.raw`,(J?\d{1,3}|M\d{1,2}\.[1-5]\.[0-6])(?:/(${TIME}))?`;
const ZONE = new RegExp(`^${NAME}(${TIME})(?:(${NAME})(${TIME})?(?:${RULE}${RULE})?)?$`);

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** Minutes east of UTC. A zone that cannot be read is UTC. */
export function utcOffset(zone: string, epochMs: number): number {
  const match = ZONE.exec(zone);
  if (!match) return 0;
  // Summer time without rules follows those of the United States.
  const [, standardText = '0', summerName, summerText, ...rules] = match;
  const [startDay = 'M3.2.0', startTime = '2', endDay = 'M11.1.0', endTime = '2'] = rules;
  // POSIX counts westward.
  const standard = 0 - duration(standardText);
  const summer = summerText ? 0 - duration(summerText) : standard + HOUR_MS;
  const year = new Date(epochMs + standard).getUTCFullYear();
  const start = midnight(startDay, year) + duration(startTime) - standard;
  const end = midnight(endDay, year) + duration(endTime) - summer;
  const inSummer = start < end ? epochMs >= start && epochMs < end : epochMs >= start || epochMs < end;
  return Math.trunc((summerName && inSummer ? summer : standard) / 60_000);
}

function duration(text: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = text.split(':').map((part) => Math.abs(Number(part)));
  return (text.startsWith('-') ? -1000 : 1000) * (hours * 3600 + minutes * 60 + seconds);
}

/** The start of a rule's day, as if local time were UTC. */
function midnight(day: string, year: number): number {
  if (day.startsWith('J')) {
    // These days never count 29 February, so they are the dates of a common year.
    const date = new Date(Date.UTC(2001, 0, Number(day.slice(1))));
    return date.setUTCFullYear(year);
  }
  if (!day.startsWith('M')) return Date.UTC(year, 0, 1 + Number(day));
  const [month = 1, week = 1, weekday = 0] = day.slice(1).split('.').map(Number);
  const first = new Date(Date.UTC(year, month - 1));
  const found = first.getTime() + (((weekday - first.getUTCDay() + 7) % 7) + (week - 1) * 7) * DAY_MS;
  // Week 5 is the last, which may be the fourth.
  return found < Date.UTC(year, month) ? found : found - 7 * DAY_MS;
}
