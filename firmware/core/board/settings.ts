import { BoardError } from '../../protocol/errors.ts';
import type { SettingEntry } from '../../protocol/records.ts';
import { splitList } from '../../protocol/setting-values.ts';
import {
  effectiveValue,
  normaliseSettings,
  redirectedSecrets,
  SECRET_MASK,
  SETTING_KEYS,
  SETTINGS,
  type SettingKey,
  type SettingValues,
} from '../../protocol/settings.ts';
import type { Host, Proxy } from '../host.ts';
import type { Events, Stop } from './events.ts';
import type { Log } from './log.ts';
import { messageOf } from './text.ts';

export class Settings {
  readonly #host: Host;
  readonly #events: Events;
  readonly #log: Log;
  readonly #stored: SettingValues = {};

  constructor(host: Host, events: Events, log: Log) {
    this.#host = host;
    this.#events = events;
    this.#log = log;
    for (const key of SETTING_KEYS) {
      const { nvs, type = 'string' } = SETTINGS[key];
      this.#stored[key] = host.settings.get(...nvs, type) ?? '';
    }
  }

  /** The value in force, default included. Secrets come in clear. */
  get(key: SettingKey): string {
    return effectiveValue(key, this.#stored);
  }

  number(key: SettingKey): number {
    return Number(this.get(key));
  }

  list(key: SettingKey): string[] {
    return splitList(this.get(key));
  }

  proxy(): Proxy | null {
    const host = this.get('proxy.host');
    const port = this.number('proxy.port');
    return host && port ? { type: this.get('proxy.type') as Proxy['type'], host, port } : null;
  }

  /** The setting as it may be shown. */
  entry(key: SettingKey): SettingEntry {
    const { secret = false, choices } = SETTINGS[key];
    const value = this.get(key);
    return {
      key,
      value: secret && value ? SECRET_MASK : value,
      secret,
      isDefault: !this.#stored[key],
      ...(choices && { choices: [...choices] }),
    };
  }

  /** Applies all of the values or throws. An empty one restores the default. `by` is named in the log. */
  set(values: SettingValues, by: string): void {
    this.restore(normaliseSettings(values), by);
  }

  /** Like `set`, for values that were stored before, perhaps by stock, and must come back exactly. */
  restore(values: SettingValues, by: string): void {
    const before = { ...this.#stored };
    try {
      this.#apply(values);
    } catch (error) {
      this.#apply(before);
      throw new BoardError('storage-full', `The settings could not be stored: ${messageOf(error)}`);
    }
    const keys = SETTING_KEYS.filter(
      (key) => before[key] !== this.#stored[key] || effectiveValue(key, before) !== this.get(key),
    );
    if (keys.length === 0) return;
    this.#log.info('settings', `Changed by ${by}: ${keys.join(', ')}`);
    this.#events.emit({ type: 'settings-changed', keys });
  }

  /** Calls back once per change to any key that starts with one of the prefixes, such as `telegram.`. */
  watch(prefixes: readonly string[], listener: () => void): Stop {
    return this.#events.on('settings-changed', ({ keys }) => {
      if (keys.some((key) => prefixes.some((prefix) => key.startsWith(prefix)))) listener();
    });
  }

  /** Old secrets go first and new ones last, so that no power cut leaves one with another's URL. */
  #apply(changes: SettingValues): void {
    for (const key of redirectedSecrets(this.#stored, changes)) this.#write(key, '');
    const entries = Object.entries(changes) as [SettingKey, string][];
    for (const [key, value] of entries) if (!SETTINGS[key].secret) this.#write(key, value);
    for (const [key, value] of entries) if (SETTINGS[key].secret) this.#write(key, value);
  }

  #write(key: SettingKey, value: string): void {
    if (this.#stored[key] === value) return;
    const { nvs, type = 'string' } = SETTINGS[key];
    if (value) this.#host.settings.set(...nvs, type, value);
    else this.#host.settings.erase(...nvs);
    this.#stored[key] = value;
  }
}
