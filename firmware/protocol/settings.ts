import { BoardError } from './errors.ts';
import {
  baseUrl,
  botToken,
  hostName,
  idList,
  pinList,
  posixZone,
  token,
  wholeNumber,
  type Normaliser,
} from './setting-values.ts';
import { utf8Length } from './utf8-length.ts';

export interface SettingDefinition {
  /** Namespace and key in NVS, which are stock's wherever stock has the setting. */
  nvs: readonly [namespace: string, key: string];
  /** A string unless given. */
  type?: 'u16';
  /** Empty unless given, or given by the provider. */
  default?: string;
  secret?: true;
  /** Spaces at either end are part of the value, so only line ends and tabs are dropped. */
  keepsSpaces?: true;
  choices?: readonly string[];
  maxBytes?: number;
  normalise?: Normaliser;
}

export const SECRET_MASK = '********';
const DEFAULT_MAX_BYTES = 127;
const PASTED_ENDS = /^\ufeff?(?:\s{0,16}[\t\r\n])?|[\t\r\n]\s{0,16}$/g;

const PROVIDER_DEFAULTS = {
  anthropic: { 'llm.baseUrl': 'https://api.anthropic.com', 'llm.model': 'claude-opus-4-6' },
  openai: { 'llm.baseUrl': 'https://api.openai.com/v1', 'llm.model': 'gpt-5.4' },
};

const URL = { maxBytes: 255, normalise: baseUrl } as const;
const KEY = { secret: true, normalise: token } as const;

const TABLE = {
  'wifi.ssid': { nvs: ['wifi_config', 'ssid'], keepsSpaces: true, maxBytes: 32 },
  'wifi.password': { nvs: ['wifi_config', 'password'], secret: true, keepsSpaces: true, maxBytes: 64 },

  'llm.provider': { nvs: ['llm_config', 'provider'], default: 'anthropic', choices: ['anthropic', 'openai'] },
  'llm.baseUrl': { nvs: ['llm_config', 'base_url'], ...URL },
  'llm.model': { nvs: ['llm_config', 'model'] },
  'llm.apiKey': { nvs: ['llm_config', 'api_key'], ...KEY, maxBytes: 511 },
  'llm.maxTokens': { nvs: ['llm_config', 'max_tokens'], default: '4096', normalise: wholeNumber(1, 128_000) },
  'llm.dailyTokenCap': {
    nvs: ['llm_config', 'daily_cap'],
    default: '200000',
    normalise: wholeNumber(0, 1e9),
  },

  'telegram.token': { nvs: ['tg_config', 'bot_token'], secret: true, normalise: botToken },
  'telegram.baseUrl': { nvs: ['tg_config', 'base_url'], default: 'https://api.telegram.org', ...URL },
  'telegram.allow': {
    nvs: ['tg_config', 'allow'],
    maxBytes: 1024,
    normalise: idList(/^-?\d+$/, '12345678,-100987654'),
  },

  'feishu.appId': { nvs: ['feishu_config', 'app_id'], maxBytes: 63, normalise: token },
  'feishu.appSecret': { nvs: ['feishu_config', 'app_secret'], ...KEY },
  'feishu.baseUrl': { nvs: ['feishu_config', 'base_url'], default: 'https://open.feishu.cn', ...URL },
  'feishu.allow': {
    nvs: ['feishu_config', 'allow'],
    maxBytes: 2048,
    normalise: idList(/^o[uc]_[\w-]+$/, 'ou_7d8a6e,oc_5ad11d'),
  },

  'search.braveKey': { nvs: ['search_config', 'api_key'], ...KEY },
  'search.braveUrl': { nvs: ['search_config', 'brave_url'], default: 'https://api.search.brave.com', ...URL },
  'search.tavilyKey': { nvs: ['search_config', 'tavily_key'], ...KEY },
  'search.tavilyUrl': { nvs: ['search_config', 'tavily_url'], default: 'https://api.tavily.com', ...URL },

  'proxy.host': { nvs: ['proxy_config', 'host'], maxBytes: 63, normalise: hostName },
  'proxy.port': { nvs: ['proxy_config', 'port'], type: 'u16', normalise: wholeNumber(1, 65535) },
  'proxy.type': { nvs: ['proxy_config', 'proxy_type'], default: 'http', choices: ['http', 'socks5'] },

  'gateway.token': { nvs: ['gateway_config', 'token'], ...KEY },
  'gateway.open': { nvs: ['gateway_config', 'open'], default: 'false', choices: ['false', 'true'] },

  'gpio.allowed': {
    nvs: ['gpio_config', 'allowed'],
    default: '1-18,21,38,46',
    maxBytes: 255,
    normalise: pinList,
  },
  'gpio.unconfirmed': {
    nvs: ['gpio_config', 'unconfirmed'],
    default: 'none',
    maxBytes: 255,
    normalise: pinList,
  },

  'heartbeat.minutes': {
    nvs: ['time_config', 'heartbeat_min'],
    default: '30',
    normalise: wholeNumber(0, 10_080),
  },
  timezone: { nvs: ['time_config', 'timezone'], default: 'UTC0', maxBytes: 63, normalise: posixZone },
} as const satisfies Record<string, SettingDefinition>;

export type SettingKey = keyof typeof TABLE;
/** Stored values. One that is absent or empty stands for the default. */
export type SettingValues = Partial<Record<SettingKey, string>>;

export const SETTINGS: Readonly<Record<SettingKey, SettingDefinition>> = TABLE;
export const SETTING_KEYS = Object.keys(TABLE) as readonly SettingKey[];

/** Each base URL with the secret that is sent to it. */
export const SECRET_OF_URL = [
  ['llm.baseUrl', 'llm.apiKey'],
  ['telegram.baseUrl', 'telegram.token'],
  ['feishu.baseUrl', 'feishu.appSecret'],
  ['search.braveUrl', 'search.braveKey'],
  ['search.tavilyUrl', 'search.tavilyKey'],
] as const;

export function isSettingKey(key: string): key is SettingKey {
  return Object.hasOwn(TABLE, key);
}

/** The value in force. Stock stores any word as the provider, and takes all but `openai` for Anthropic. */
export function effectiveValue(key: SettingKey, stored: SettingValues): string {
  const { choices, default: fallback = '' } = SETTINGS[key];
  const value = stored[key];
  if (value && (!choices || choices.includes(value))) return value;
  if (key !== 'llm.baseUrl' && key !== 'llm.model') return fallback;
  return PROVIDER_DEFAULTS[stored['llm.provider'] === 'openai' ? 'openai' : 'anthropic'][key];
}

/** Checks values as people type or paste them, and gives them as they are stored. Throws `invalid`. */
export function normaliseSettings(values: Readonly<Record<string, string>>): SettingValues {
  const normalised: SettingValues = {};
  for (const [key, value] of Object.entries(values)) {
    if (!isSettingKey(key))
      throw new BoardError('invalid', `There is no setting ${JSON.stringify(key.slice(0, 40))}.`);
    try {
      normalised[key] = normaliseValue(SETTINGS[key], value);
    } catch (error) {
      throw error instanceof BoardError ? new BoardError('invalid', `${key} ${error.message}.`) : error;
    }
  }
  return normalised;
}

function normaliseValue(definition: SettingDefinition, given: string): string {
  const { secret, keepsSpaces, choices, normalise, maxBytes = DEFAULT_MAX_BYTES } = definition;
  const value = keepsSpaces ? given.replace(PASTED_ENDS, '') : given.trim();
  if (value === '') return value;
  const size = utf8Length(value);
  if (size > maxBytes) throw new BoardError('invalid', `is ${size} bytes long, and the limit is ${maxBytes}`);
  if (secret && value === SECRET_MASK) throw new BoardError('invalid', 'was given its mask, not a secret');
  if (choices) {
    if (choices.includes(value.toLowerCase())) return value.toLowerCase();
    throw new BoardError('invalid', `must be ${choices.join(' or ')}`);
  }
  const normalised = normalise ? normalise(value) : value;
  if (/[\p{Cc}\p{Cs}]/u.test(normalised)) {
    throw new BoardError('invalid', 'holds a line break, a control character or broken Unicode');
  }
  return normalised;
}

/** The secrets whose destination these changes move. Each is erased, unless the changes set it too. */
export function redirectedSecrets(stored: SettingValues, changes: SettingValues): SettingKey[] {
  const next = { ...stored, ...changes };
  return SECRET_OF_URL.filter(([url]) => effectiveValue(url, stored) !== effectiveValue(url, next)).map(
    ([, secret]) => secret,
  );
}
