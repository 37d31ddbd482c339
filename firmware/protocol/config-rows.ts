import type { SettingKey } from './settings.ts';

/** The rows of `config_show`, under stock's labels. */
export const CONFIG_ROWS: readonly (readonly [label: string, key: SettingKey])[] = [
  ['WiFi SSID', 'wifi.ssid'],
  ['WiFi Pass', 'wifi.password'],
  ['TG Token', 'telegram.token'],
  ['API Key', 'llm.apiKey'],
  ['Model', 'llm.model'],
  ['Provider', 'llm.provider'],
  ['Proxy Host', 'proxy.host'],
  ['Proxy Port', 'proxy.port'],
  ['Search Key', 'search.braveKey'],
  ['Tavily Key', 'search.tavilyKey'],
];
