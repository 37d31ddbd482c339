import { CONFIG_ROWS } from '../../protocol/config-rows.ts';
import { BoardError } from '../../protocol/errors.ts';
import { SETTING_KEYS, type SettingKey } from '../../protocol/settings.ts';
import type { Settings } from '../board/settings.ts';
import type { Command, Commands } from './command.ts';

const BY = 'console';

/** A command whose arguments are the values of these settings. */
function setter(args: string, keys: SettingKey[], help: string, done: string): Command {
  return {
    args,
    help,
    run({ board }, ...values) {
      board.settings.set(Object.fromEntries(keys.map((key, index) => [key, values[index] ?? ''])), BY);
      return done;
    },
  };
}

/** A setter whose last argument is a secret. */
function secretSetter(...[args, keys, help, done]: Parameters<typeof setter>): Command {
  return { ...setter(args, keys, help, done), secretFrom: keys.length - 1 };
}

export function settingCommands(): Commands {
  const setWifi = secretSetter(
    '<ssid> <password>',
    ['wifi.ssid', 'wifi.password'],
    'Set the Wi-Fi network. Give "" as the password of an open one.',
    'WiFi credentials saved. Restart to apply.',
  );
  return {
    set_wifi: setWifi,
    wifi_set: setWifi,
    set_tg_token: secretSetter(
      '<token>',
      ['telegram.token'],
      'Set the Telegram bot token.',
      'Telegram bot token saved.',
    ),
    ...providerCommands(),
    set_model: setter('<model>', ['llm.model'], 'Set the model.', 'Model set.'),
    set_search_key: secretSetter(
      '<key>',
      ['search.braveKey'],
      'Set the Brave Search key.',
      'Search API key saved.',
    ),
    set_tavily_key: secretSetter(
      '<key>',
      ['search.tavilyKey'],
      'Set the Tavily key.',
      'Tavily API key saved.',
    ),
    set_feishu_creds: secretSetter(
      '<app_id> <app_secret>',
      ['feishu.appId', 'feishu.appSecret'],
      "Set the Feishu app's id and secret.",
      'Feishu credentials saved.',
    ),
    set_proxy: {
      args: '<host> <port> [type]',
      help: 'Send all outbound traffic through a proxy, of type http (the default) or socks5.',
      run({ board }, host, port, type = 'http') {
        if (type !== 'http' && type !== 'socks5') {
          throw new BoardError('invalid', `Invalid proxy type: ${type}. Use http or socks5.`);
        }
        board.settings.set({ 'proxy.host': host, 'proxy.port': port, 'proxy.type': type }, BY);
        return 'Proxy set. Restart to apply.';
      },
    },
    clear_proxy: setter(
      '',
      ['proxy.host', 'proxy.port', 'proxy.type'],
      'Stop using a proxy.',
      'Proxy cleared. Restart to apply.',
    ),
    config_show: {
      help: 'Show the main settings, with secrets masked.',
      run: ({ board }) => describeSettings(board.settings),
    },
    config_reset: setter(
      '',
      [...SETTING_KEYS],
      'Restore every setting to its default. Files and pairings stay.',
      'All NVS config cleared. Build-time defaults will be used on restart.',
    ),
  };
}

/**
 * A change of provider erases the key, so that it is never sent to another company. But stock's guide sets
 * the key first, so a key just typed here counts as set together with the provider that follows it.
 */
function providerCommands(): Commands {
  let typedKey = '';
  return {
    set_api_key: {
      args: '<key>',
      secretFrom: 0,
      help: "Set the model provider's API key.",
      run({ board: { settings } }, key) {
        settings.set({ 'llm.apiKey': key }, BY);
        typedKey = settings.get('llm.apiKey');
        return 'API key saved.';
      },
    },
    set_model_provider: {
      args: '<provider>',
      help: 'Set the model provider: anthropic or openai.',
      run({ board: { settings } }, provider) {
        const key = settings.get('llm.apiKey');
        settings.set({ 'llm.provider': provider, ...(key === typedKey && { 'llm.apiKey': key }) }, BY);
        typedKey = '';
        const erased = key !== settings.get('llm.apiKey');
        return `Model provider set.${erased ? "\nThe other provider's API key was erased. Set one with set_api_key." : ''}`;
      },
    },
  };
}

function describeSettings(settings: Settings): string {
  const rows = CONFIG_ROWS.map(([label, key]) => {
    const { value, isDefault } = settings.entry(key);
    const source = !value ? 'not set' : isDefault ? 'build' : 'NVS';
    return `  ${label.padEnd(14)}: ${value || '(empty)'}  [${source}]`;
  });
  return ['=== Current Configuration ===', ...rows, '='.repeat(29)].join('\n');
}
