import { useLocalStorage, usePreferredDark } from '@vueuse/core';
import { computed, watch, watchEffect } from 'vue';
import { type Language, speak } from '../locales/i18n.ts';
import { useChoice } from '../shared/use-choice.ts';

export const THEMES = ['system', 'light', 'dark'] as const;

export const theme = useChoice('theme', THEMES, 'system');
export const LANGUAGE_CHOICES = ['system', 'en', 'zh-CN'] as const;
export const language = useChoice('language', LANGUAGE_CHOICES, 'system');
/** Off until asked for: some desktops have no tray, and the app would hold USB ports unseen. */
export const keepsRunning = useLocalStorage('keepsRunning', false);

const prefersDark = usePreferredDark();
/** For what is painted outside CSS, and has to be painted again. */
export const isDark = computed(() => (theme.value === 'system' ? prefersDark.value : theme.value === 'dark'));

function spoken(): Language {
  if (language.value !== 'system') return language.value;
  return navigator.languages.find((tag) => /^(en|zh)\b/.test(tag))?.startsWith('zh') ? 'zh-CN' : 'en';
}

/** Resolves once the language has loaded, so that the first paint is in it. */
export function applyPreferences(): Promise<void> {
  watchEffect(() => (document.documentElement.dataset['theme'] = theme.value), { flush: 'sync' });
  watch(spoken, speak);
  return speak(spoken());
}
