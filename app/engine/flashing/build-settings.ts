import { effectiveValue, SETTINGS, type SettingValues } from '../../../firmware/protocol/settings.ts';
import { FleetError } from '../../api/errors.ts';
import type { BuildSecret } from '../../api/flashing.ts';
import type { StockSetting } from '../drivers/stock/settings.ts';
import type { UsbBoards } from '../fleet/usb-boards.ts';

/** The settings that exist only in the image, or what answered in stock's place. */
export async function readBuildSettings(
  usb: UsbBoards,
  path: string,
): Promise<StockSetting[] | 'managed' | 'silent'> {
  const { kind } = await usb.peek(path);
  return kind === 'stock' ? compiledIn(usb, path) : kind;
}

export async function compiledIn(usb: UsbBoards, path: string): Promise<StockSetting[]> {
  return (await usb.stockSettings(path)).filter(({ source }) => source === 'build');
}

export function secretsAmong(settings: StockSetting[]): BuildSecret[] {
  return settings
    .filter(({ masked }) => masked)
    .map(({ key, value }) => ({ key, start: value.replace(/\*{4}$/, '') }));
}

/** What must go into NVS for nothing to be lost. Refuses while a secret is missing. */
export function toCarry(compiled: StockSetting[], typed: SettingValues): SettingValues {
  const missing = secretsAmong(compiled).filter(({ key }) => !(key in typed));
  if (missing.length > 0) {
    const keys = missing.map(({ key }) => key).join(', ');
    throw new FleetError(
      'usage',
      `These are compiled into the stock image, which shows only their start: ${keys}. ` +
        'Give each a value, or an empty one to drop it. Nothing was changed.',
    );
  }
  const shown = compiled.filter(
    ({ key, value, masked }) => !masked && !(SETTINGS[key].choices && value === effectiveValue(key, {})),
  );
  return { ...Object.fromEntries(shown.map(({ key, value }) => [key, value])), ...typed };
}
