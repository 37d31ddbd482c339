import { locale, t } from '../locales/i18n.ts';

export const MISSING = '–';

/** Building a formatter costs far more than using one, and long lists use thousands. */
function perLocale<T>(build: (language: string) => T): () => T {
  const built = new Map<string, T>();
  return () => {
    const formatter = built.get(locale()) ?? build(locale());
    built.set(locale(), formatter);
    return formatter;
  };
}

const decimal = perLocale(
  (language) => new Intl.NumberFormat(language, { minimumFractionDigits: 2, maximumFractionDigits: 2 }),
);
const rough = perLocale((language) => new Intl.NumberFormat(language, { maximumFractionDigits: 1 }));
const relative = perLocale((language) => new Intl.RelativeTimeFormat(language, { style: 'short' }));
const dates = (options: Intl.DateTimeFormatOptions): ((at: number) => string) => {
  const formatter = perLocale(
    (language) => new Intl.DateTimeFormat(language, { hourCycle: 'h23', ...options }),
  );
  return (at) => (Number.isNaN(new Date(at).getTime()) ? MISSING : formatter().format(at));
};

export const formatDay = dates({ month: 'short', day: 'numeric' });
export const formatMinute = dates({ timeStyle: 'short' });
export const formatSecond = dates({ timeStyle: 'medium' });
export const formatDateTime = dates({ dateStyle: 'medium', timeStyle: 'short' });

function isToday(at: number): boolean {
  return new Date(at).setHours(0, 0, 0, 0) === new Date().setHours(0, 0, 0, 0);
}

export function formatMoment(at: number): string {
  return isToday(at) ? formatMinute(at) : formatDateTime(at);
}

export function formatLogTime(at: number): string {
  return isToday(at) ? formatSecond(at) : `${formatDay(at)} ${formatSecond(at)}`;
}

/** As a `datetime-local` field holds it. */
export function toLocalField(at: number, upTo: 'minute' | 'second'): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, upTo === 'minute' ? 16 : 19);
}

export function formatKilobytes(bytes: number): string {
  return t('units.kilobytes', { value: rough().format(bytes / 1024) });
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return t('units.bytes', { value: Math.round(bytes) });
  if (bytes < 1024 ** 2) return formatKilobytes(bytes);
  return t('units.megabytes', { value: decimal().format(bytes / 1024 ** 2) });
}

export function formatAgo(at: number, now: number): string {
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < 1) return t('units.justNow');
  if (minutes < 60) return relative().format(-minutes, 'minute');
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? relative().format(-hours, 'hour') : relative().format(-Math.floor(hours / 24), 'day');
}
