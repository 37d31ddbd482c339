import {
  SETTING_KEYS,
  type SettingKey,
  SETTINGS,
  type SettingValues,
} from '../../../firmware/protocol/settings.ts';
import type { NvsEntry } from '../../formats/nvs.ts';

function keyOf({ namespace, key }: NvsEntry): SettingKey | undefined {
  return SETTING_KEYS.find((name) => SETTINGS[name].nvs[0] === namespace && SETTINGS[name].nvs[1] === key);
}

/** The owner's settings. The rest of NVS is the board's own: its key, its pairings, its radio's calibration. */
export function ownersSettings(entries: NvsEntry[]): SettingValues {
  const values: SettingValues = {};
  for (const entry of entries) {
    const key = keyOf(entry);
    if (key && entry.type === (SETTINGS[key].type ?? 'string')) values[key] = String(entry.value);
  }
  return values;
}

/** An empty value removes a setting. Gives `entries` itself if nothing changes. */
export function withSettings(entries: NvsEntry[], values: SettingValues): NvsEntry[] {
  const held = ownersSettings(entries);
  const changed = SETTING_KEYS.filter(
    (name) => values[name] !== undefined && values[name] !== (held[name] ?? ''),
  );
  if (changed.length === 0) return entries;
  const added = changed.flatMap((name): NvsEntry[] => {
    const {
      nvs: [namespace, key],
      type,
    } = SETTINGS[name];
    const value = values[name];
    if (!value) return [];
    return [
      type ? { namespace, key, type, value: Number(value) } : { namespace, key, type: 'string', value },
    ];
  });
  return [...entries.filter((entry) => !changed.some((name) => name === keyOf(entry))), ...added];
}
