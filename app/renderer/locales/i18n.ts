import { createI18n } from 'vue-i18n';
import en from './en.json';

type Leaves<T> = {
  [K in keyof T & string]: T[K] extends string ? K : `${K}.${Leaves<T[K]>}`;
}[keyof T & string];

export type MessageKey = Leaves<typeof en>;

const i18n = createI18n({ legacy: false, locale: 'en', messages: { en } }).global;

/** Takes only keys that exist, so that a missing message fails the type check. `count` picks the plural. */
export function t(key: MessageKey, values: Record<string, string | number> = {}): string {
  const { count } = values;
  if (typeof count !== 'number') return i18n.t(key, values);
  return i18n.t(key, { ...values, count: count.toLocaleString(locale()) }, count);
}

/** For keys made from what a board sends, which may be newer than this app. */
export function tIfKnown(key: string): string | null {
  return i18n.te(key) ? i18n.t(key) : null;
}

export function locale(): string {
  return i18n.locale.value;
}
