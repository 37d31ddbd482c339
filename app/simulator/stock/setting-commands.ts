import type { StockDevice } from './device.ts';
import type { StockCommand } from './shell.ts';

const PORT = 'proxy_config/port';
const PROVIDER = 'llm_config/provider';
const LONGEST_SHOWN = 127;

const ROWS: [label: string, place: string, traits: ('masked' | 'later')[]][] = [
  ['WiFi SSID', 'wifi_config/ssid', []],
  ['WiFi Pass', 'wifi_config/password', ['masked']],
  ['TG Token', 'tg_config/bot_token', ['masked']],
  ['API Key', 'llm_config/api_key', ['masked']],
  ['Model', 'llm_config/model', []],
  ['Provider', PROVIDER, ['later']],
  ['Proxy Host', 'proxy_config/host', []],
  ['Proxy Port', PORT, []],
  ['Search Key', 'search_config/api_key', ['masked']],
  ['Tavily Key', 'search_config/tavily_key', ['masked', 'later']],
];

function showConfig(device: StockDevice): true {
  const { later, settings } = device.build;
  device.print('=== Current Configuration ===\n');
  for (const [label, place, traits] of ROWS) {
    if (traits.includes('later') && !later) continue;
    const stored = device.stored(place, place === PORT && later ? 'u16' : 'string');
    const readable = Buffer.byteLength(stored) <= LONGEST_SHOWN ? stored : '';
    const value = Buffer.from(readable || (settings[place] ?? (place === PROVIDER ? 'anthropic' : '')));
    const source = readable ? 'NVS' : value.length > 0 ? 'build' : 'not set';
    const shown = traits.includes('masked') && value.length > 6 ? [value.subarray(0, 4), '****'] : [value];
    device.print(`  ${label.padEnd(14)}: `, ...(value.length > 0 ? shown : ['(empty)']), `  [${source}]\n`);
  }
  device.print(`${'='.repeat(29)}\n`);
  return true;
}

export function settingCommands(device: StockDevice): Record<string, StockCommand> {
  const setter = (hint: string, places: string[], answer: string): StockCommand => ({
    hint,
    run: (values) => {
      places.forEach((place, index) => device.store(place, values[index] ?? null));
      device.print(`${answer}\n`);
      return true;
    },
  });
  const later = (command: StockCommand): StockCommand => ({ ...command, later: true });
  const proxyPlaces = ['proxy_config/host', PORT, 'proxy_config/proxy_type'];
  return {
    [device.build.later ? 'set_wifi' : 'wifi_set']: setter(
      '<ssid> <password>',
      ['wifi_config/ssid', 'wifi_config/password'],
      'WiFi credentials saved. Restart to apply.',
    ),
    set_tg_token: setter('<token>', ['tg_config/bot_token'], 'Telegram bot token saved.'),
    set_api_key: setter('<key>', ['llm_config/api_key'], 'API key saved.'),
    set_model: setter('<model>', ['llm_config/model'], 'Model set.'),
    set_model_provider: later(setter('<provider>', [PROVIDER], 'Model provider set.')),
    set_search_key: setter('<key>', ['search_config/api_key'], 'Search API key saved.'),
    set_tavily_key: later(setter('<key>', ['search_config/tavily_key'], 'Tavily API key saved.')),
    set_feishu_creds: later(
      setter(
        '<app_id> <app_secret>',
        ['feishu_config/app_id', 'feishu_config/app_secret'],
        'Feishu credentials saved.',
      ),
    ),
    set_proxy: {
      hint: device.build.later ? '<host> <port> [type]' : '<host> <port>',
      run: ([host = '', port = '', type = 'http']) => {
        if (type !== 'http' && type !== 'socks5') {
          device.print(`Invalid proxy type: ${type}. Use http or socks5.\n`);
          return false;
        }
        device.store('proxy_config/host', host);
        device.store(PORT, String(Number(port) & 0xffff), 'u16');
        if (device.build.later) device.store('proxy_config/proxy_type', type);
        device.print('Proxy set. Restart to apply.\n');
        return true;
      },
    },
    clear_proxy: setter('', proxyPlaces, 'Proxy cleared. Restart to apply.'),
    config_show: { hint: '', run: () => showConfig(device) },
    config_reset: setter(
      '',
      [...ROWS.map(([, place]) => place), ...proxyPlaces, 'tg_config/update_offset'],
      'All NVS config cleared. Build-time defaults will be used on restart.',
    ),
  };
}
