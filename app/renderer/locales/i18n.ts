import { createI18n } from 'vue-i18n';
import { ADVICE, GAP } from '../../api/advice.ts';
import type { ErrorData } from '../../api/errors.ts';
import en from './en.json';
import zhAdvice from './zh-CN-advice.json';

type Leaves<T> = {
  [K in keyof T & string]: T[K] extends string ? K : `${K}.${Leaves<T[K]>}`;
}[keyof T & string];

export type MessageKey = Leaves<typeof en>;

/** Each under its own name, so that a reader of it can find it. */
export const LANGUAGES = { en: 'English', 'zh-CN': '简体中文' };
export type Language = keyof typeof LANGUAGES;

const messages: Record<string, typeof en> = { en };
const i18n = createI18n({ legacy: false, locale: 'en', fallbackLocale: 'en', messages }).global;
let wanted: Language = 'en';

export async function speak(language: Language): Promise<void> {
  wanted = language;
  if (language === 'zh-CN') i18n.mergeLocaleMessage(language, (await import('./zh-CN.json')).default);
  document.documentElement.lang = i18n.locale.value = wanted;
}

/** Takes only keys that exist, so that a missing message fails the type check. `count` picks the plural. */
export function t(key: MessageKey, values: Record<string, string | number> = {}): string {
  const { count } = values;
  if (typeof count !== 'number') return i18n.t(key, values);
  return i18n.t(key, { ...values, count: count.toLocaleString(locale()) }, count);
}

/** For keys made from what a board sends, which may be newer than this app. */
export function tIfKnown(key: string): string | null {
  return i18n.te(key, 'en') ? i18n.t(key) : null;
}

export function locale(): string {
  return i18n.locale.value;
}

const chineseAdvice: Record<string, Record<string, string>> = zhAdvice satisfies typeof ADVICE;
/** What fills an advice's gaps is `$1` and `$2` in its translation. */
const TRANSLATIONS = Object.entries(ADVICE).flatMap(([group, advice]) =>
  Object.entries(advice).map(([key, english]) => ({
    // The dot in a version does not end a sentence.
    pattern: new RegExp(`${english.split(GAP).map(RegExp.escape).join('(.{0,300}?)')}(?!\\w)`),
    local: chineseAdvice[group]?.[key] ?? '$&',
  })),
);

/** A text of the engine's, with the advice in it in the window's language. */
export function localAdvice(text: string): string {
  if (locale() === 'en') return text;
  return TRANSLATIONS.reduce((result, { pattern, local }) => result.replace(pattern, local), text);
}

/** The engine writes English, so other languages lead with a headline for the error's code. */
export function describeError({ code, message }: ErrorData): string {
  return locale() === 'en' ? message : `${t(`errors.${code}`)} ${localAdvice(message)}`;
}
