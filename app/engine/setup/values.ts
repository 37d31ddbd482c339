import { BoardError } from '../../../firmware/protocol/errors.ts';
import {
  effectiveValue,
  normaliseSettings,
  redirectedSecrets,
  SECRET_MASK,
  SECRET_OF_URL,
  SETTING_KEYS,
  SETTINGS,
  type SettingKey,
  type SettingValues,
} from '../../../firmware/protocol/settings.ts';
import { FleetError } from '../../api/errors.ts';
import type { Setting } from '../../api/records.ts';
import type { Member } from '../fleet/member.ts';
import { computerZone, toPosixZone } from './time-zone.ts';

const THIS_MACHINE = /^(?:(?:.*\.)?localhost\.?|127(?:\.\d+){1,3}|0\.0\.0\.0|\[::1?\])$/i;

export const entriesOf = (values: SettingValues): [SettingKey, string][] =>
  Object.entries(values) as [SettingKey, string][];

/** Values as people type or paste them, as a board will store them. A time zone may be given by its name. */
export function cleanValues(values: Record<string, string>): SettingValues {
  for (const key of Object.keys(values)) refuseNearMiss(key);
  const zone = values['timezone']?.trim() ?? '';
  const timezone = /^[a-z]+\/[\w/+-]+$/i.test(zone) ? toPosixZone(zone) : undefined;
  if (timezone === null) throw new FleetError('invalid', `There is no time zone called ${zone}.`);
  try {
    return normaliseSettings({ ...values, ...(timezone && { timezone }) });
  } catch (error) {
    throw error instanceof BoardError ? new FleetError('invalid', error.message) : error;
  }
}

/** Such as `llm.apikey`, `llm.api_key` or `model`. */
function refuseNearMiss(typed: string): void {
  if (SETTING_KEYS.some((key) => key === typed)) return;
  const fold = (key: string): string => key.toLowerCase().replace(/[._-]/g, '');
  const near = SETTING_KEYS.filter((key) => [key, key.replace(/^\w+\./, '')].map(fold).includes(fold(typed)));
  if (near.length > 0)
    throw new FleetError('invalid', `There is no setting "${typed}". Did you mean ${near.join(' or ')}?`);
}

export function shown(key: SettingKey, value: string): string {
  return SETTINGS[key].secret && value ? SECRET_MASK : value;
}

export function masked(values: SettingValues): Record<string, string> {
  return Object.fromEntries(entriesOf(values).map(([key, value]) => [key, shown(key, value)]));
}

/** What a board stores, as far as it tells. */
export function storedValues(settings: Setting[]): SettingValues {
  return Object.fromEntries(settings.filter((one) => !one.isDefault).map(({ key, value }) => [key, value]));
}

/** As on a board, a secret does not follow its address elsewhere. `beneath` is what both are applied to. */
export function overlay(
  values: SettingValues,
  changes: SettingValues,
  beneath: SettingValues = {},
): SettingValues {
  const moved = redirectedSecrets({ ...beneath, ...values }, changes);
  return { ...Object.fromEntries(entriesOf(values).filter(([key]) => !moved.includes(key))), ...changes };
}

/** Why a board with no cable to this computer could never reach one of these addresses, or null. */
export function localhostProblem(values: SettingValues): string | null {
  const hosts = SECRET_OF_URL.map(([key]) => [key, URL.parse(effectiveValue(key, values))?.hostname]);
  const [key, host] =
    [...hosts, ['proxy.host', values['proxy.host']]].find(([, name]) => THIS_MACHINE.test(name ?? '')) ?? [];
  if (!key || !host) return null;
  return `${key} points at ${host}, which on a board is the board itself. Give the server's address on your network, such as 192.168.1.20, and have the server listen on it.`;
}

/** The computer's time zone, unless the board has been given one. */
export async function zoneToGive(member: Member): Promise<string | null> {
  const { settings } = await member.linkFor('settings').call('settings.get', {});
  const unset = settings.some(({ key, isDefault }) => key === 'timezone' && isDefault);
  return unset ? toPosixZone(computerZone()) : null;
}
