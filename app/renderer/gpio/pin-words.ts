import type { Pin } from '../../api/records.ts';
import { t } from '../locales/i18n.ts';
import { MISSING } from '../shared/format.ts';

export function levelWord(level: Pin['level']): string {
  return level === null ? MISSING : t(level === 1 ? 'gpio.high' : 'gpio.low');
}

export function modeWord({ blocked, level, mode, pulsing }: Pin): string {
  if (blocked) return t('gpio.isBlocked');
  if (pulsing) return t('gpio.pulsing');
  return t(level === null ? 'gpio.unknown' : `gpio.mode.${mode}`);
}

/** The board names its agent in English, and a client by the name that it gave. */
export function whoWord(by: string): string {
  const channel = /^the agent \((\w+)\)$/.exec(by)?.[1];
  return channel ? t('gpio.byAgent', { channel }) : by;
}
