const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
/** Enough for "the fourth Sunday" and "the last Sunday" to part. */
const YEARS_COMPARED = 8;

interface Transition {
  /** The wall clock just before, as a UTC date. */
  wall: Date;
  from: number;
  to: number;
}

export function computerZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** The POSIX TZ string for a zone such as `Europe/Berlin`, by its rules from now on. Null if there is no such zone. */
export function toPosixZone(zone: string, now = Date.now()): string | null {
  const offsetAt = offsetsOf(zone);
  if (!offsetAt) return null;
  const transitions = findTransitions(offsetAt, now);
  const forward = transitions.filter(({ from, to }) => to > from);
  const back = transitions.filter(({ from, to }) => to < from);
  const [spring] = forward;
  if (!spring || back.length === 0) return named(offsetAt(now));
  return `${named(spring.from)}${named(spring.to)},${ruleFor(forward)},${ruleFor(back)}`;
}

/** Minutes east of UTC. */
function offsetsOf(timeZone: string): ((at: number) => number) | null {
  try {
    const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
    return (at) => {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(at)) ?? [];
      return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
    };
  } catch {
    return null;
  }
}

function findTransitions(offsetAt: (at: number) => number, now: number): Transition[] {
  const transitions: Transition[] = [];
  const step = 2 ** 14 * MINUTE_MS;
  for (let at = now - (now % MINUTE_MS); at < now + YEARS_COMPARED * 365 * DAY_MS; at += step) {
    const [from, to] = [offsetAt(at), offsetAt(at + step)];
    if (from === to) continue;
    let before = at;
    for (let half = step / 2; half >= MINUTE_MS; half /= 2)
      if (offsetAt(before + half) === from) before += half;
    transitions.push({ wall: new Date(before + (1 + from) * MINUTE_MS), from, to });
  }
  return transitions;
}

/** The rule that fits most years. Some zones change a day or two off their weekday, which POSIX writes as 26:00. */
function ruleFor(transitions: Transition[]): string {
  const rules = [0, 1, 2, -1].flatMap((daysEarlier) =>
    transitions.flatMap(({ wall }) => {
      const day = new Date(wall.getTime() - daysEarlier * DAY_MS);
      const minutes = (daysEarlier * 24 + wall.getUTCHours()) * 60 + wall.getUTCMinutes();
      const isLast = new Date(day.getTime() + 7 * DAY_MS).getUTCMonth() !== day.getUTCMonth();
      const weeks = new Set([Math.ceil(day.getUTCDate() / 7), ...(isLast ? [5] : [])]);
      return [...weeks].map(
        (week) => `M${day.getUTCMonth() + 1}.${week}.${day.getUTCDay()}/${clock(minutes)}`,
      );
    }),
  );
  const [best] = [...Map.groupBy(rules, (rule) => rule)].sort(([, a], [, b]) => b.length - a.length);
  return best?.[0] ?? '';
}

/** POSIX counts west, and its names are free. */
function named(east: number): string {
  if (east === 0) return 'UTC0';
  const digits = clock(Math.abs(east)).replace(/^\d(?!\d)/, '0$&');
  return `<${east < 0 ? '-' : '+'}${digits.replace(':', '')}>${clock(-east)}`;
}

function clock(minutes: number): string {
  const rest = Math.abs(minutes) % 60;
  const hours = `${minutes < 0 ? '-' : ''}${Math.floor(Math.abs(minutes) / 60)}`;
  return rest === 0 ? hours : `${hours}:${String(rest).padStart(2, '0')}`;
}
