import en from '../locales/en.json';

/** The settings that the app has a name for. */
export const SETTING_KEYS = keysIn(en.settings.keys);

/** Decides only whether a field hides what is typed, where no board is at hand to say. */
export function isSecret(key: string): boolean {
  return /(password|Key|token|Secret)$/.test(key);
}

function keysIn(group: object): string[] {
  return Object.entries(group).flatMap(([name, inner]: [string, object]) =>
    'label' in inner ? name : keysIn(inner).map((key) => `${name}.${key}`),
  );
}
