import { CONFIG_ROWS } from '../../../../firmware/protocol/config-rows.ts';
import { BoardError } from '../../../../firmware/protocol/errors.ts';
import type { SettingEntry } from '../../../../firmware/protocol/records.ts';
import {
  normaliseSettings,
  SECRET_MASK,
  type SettingKey,
  SETTINGS,
  type SettingValues,
} from '../../../../firmware/protocol/settings.ts';
import { FleetError } from '../../../api/errors.ts';
import { commandLine } from './quoting.ts';
import type { StockShell } from './shell.ts';

export const DEFAULT_MODEL = 'claude-opus-4-5';

export interface StockSetting {
  key: SettingKey;
  /** Empty if unset. */
  value: string;
  /** `value` is only the start of a secret. */
  masked: boolean;
  /** `build` values are in the app image alone, and go with it. */
  source: 'nvs' | 'build' | 'unset';
}

const KEYS = new Map(CONFIG_ROWS);

/** Each command's names, and its arguments with the longest value that stock loads again. */
const SETTERS: [names: string[], limits: Partial<Record<SettingKey, number>>][] = [
  [['set_wifi', 'wifi_set'], { 'wifi.ssid': 31, 'wifi.password': 63 }],
  [['set_tg_token'], { 'telegram.token': 127 }],
  [['set_api_key'], { 'llm.apiKey': 319 }],
  [['set_model'], { 'llm.model': 63 }],
  [['set_model_provider'], { 'llm.provider': 15 }],
  [['set_search_key'], { 'search.braveKey': 127 }],
  [['set_tavily_key'], { 'search.tavilyKey': 127 }],
  [['set_feishu_creds'], { 'feishu.appId': 63, 'feishu.appSecret': 127 }],
];
const FIRST_API_KEY_BYTES = 127;

export async function readSettings(shell: StockShell): Promise<StockSetting[]> {
  const [table] = await shell.expect('config_show', /=== Current Configuration ===.*={29}/s);
  return [...table.matchAll(/^ {2}(\S[^:\n]{0,31}?) {0,32}: (.*) {2}\[(NVS|build|not set)\]$/gm)].flatMap(
    ([, label = '', value = '', mark]): StockSetting[] => {
      const key = KEYS.get(label);
      if (!key) return [];
      if (mark === 'not set') return [{ key, value: '', masked: false, source: 'unset' }];
      const masked = SETTINGS[key].secret === true && value.endsWith('****');
      return [{ key, value, masked, source: mark === 'NVS' ? 'nvs' : 'build' }];
    },
  );
}

/** Stock shows the start of a secret, and all of a short one. Neither is passed on. */
export function toEntries(settings: StockSetting[]): SettingEntry[] {
  return settings.map(({ key, value, source }) => {
    const { secret = false, choices } = SETTINGS[key];
    const shown = key === 'llm.model' ? value || DEFAULT_MODEL : secret && value ? SECRET_MASK : value;
    return {
      key,
      // Stock takes a proxy as `user:password@host`, although it cannot use one.
      value: key === 'proxy.host' ? shown.replace(/^.*@/, `${SECRET_MASK}@`) : shown,
      secret,
      isDefault: source !== 'nvs',
      ...(choices && { choices: [...choices] }),
    };
  });
}

/** Every value is checked before the first is sent. */
export async function writeSettings(shell: StockShell, typed: Record<string, string>): Promise<void> {
  const values = normalise(typed);
  const unused = new Set(Object.keys(values));
  const lines: string[] = [];
  for (const [names, limits] of SETTERS) {
    const name = names.find((candidate) => shell.commands.has(candidate));
    const keys = Object.keys(limits) as SettingKey[];
    if (!name || !keys.some((key) => unused.has(key))) continue;
    const given = keys.map((key) => {
      const limit =
        key === 'llm.apiKey' && !shell.commands.has('set_model_provider') ? FIRST_API_KEY_BYTES : limits[key];
      unused.delete(key);
      return valueWithin(values, key, limit ?? 0, keys);
    });
    lines.push(commandLine(name, given, keys.join(' or ')));
  }
  const proxyKeys = [...unused].filter((key) => key.startsWith('proxy.'));
  const other = [...unused].find((key) => !proxyKeys.includes(key));
  if (other) {
    throw new FleetError(
      'unsupported',
      `This stock firmware has no setting ${other}. Managed firmware does.`,
    );
  }
  if (proxyKeys.length > 0) lines.push(await proxyLine(shell, values));
  for (const line of lines) await shell.expect(line, /\b(saved|set|cleared)\./);
}

function normalise(typed: Record<string, string>): SettingValues {
  try {
    return normaliseSettings(typed);
  } catch (error) {
    throw error instanceof BoardError ? new FleetError('invalid', error.message) : error;
  }
}

function valueWithin(values: SettingValues, key: SettingKey, limit: number, together: SettingKey[]): string {
  const value = values[key];
  if (value === undefined) {
    throw new FleetError('invalid', `Stock sets ${together.join(' and ')} together. Give ${key} too.`);
  }
  const size = Buffer.byteLength(value);
  if (size > limit)
    throw new FleetError('invalid', `${key} is ${size} bytes long, and stock loads ${limit}.`);
  return value;
}

async function proxyLine(shell: StockShell, values: SettingValues): Promise<string> {
  if (values['proxy.host'] === '') return 'clear_proxy';
  const together: SettingKey[] = ['proxy.host', 'proxy.port'];
  const given = together.map((key) => valueWithin(values, key, 63, together));
  if (!values['proxy.port']) throw new FleetError('invalid', 'A proxy needs proxy.port.');
  const type = values['proxy.type'];
  const hasTypes = /^set_proxy .*type/m.test(await shell.run('help'));
  if (type === 'socks5' && !hasTypes)
    throw new FleetError('unsupported', 'This stock firmware has no SOCKS5.');
  return commandLine('set_proxy', type && hasTypes ? [...given, type] : given, 'The proxy');
}
