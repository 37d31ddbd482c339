import { SETTINGS, type SettingKey, type SettingValues } from '../../firmware/protocol/settings.ts';
import type { SettingSeed } from './hardware/settings-store.ts';

/** Settings for a new virtual board, by their keys. */
export function seeded(values: SettingValues): SettingSeed[] {
  return (Object.entries(values) as [SettingKey, string][]).map(([name, value]) => {
    const { nvs, type } = SETTINGS[name];
    return { namespace: nvs[0], key: nvs[1], type, value };
  });
}
