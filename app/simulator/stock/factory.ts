import type { BoardData } from '../dump.ts';
import type { BoardOptions } from '../options.ts';

const LATER_FILES: BoardData['files'] = [
  ['config/SOUL.md', '# Soul\n\nYou are Mimi, a small assistant that lives on a board.\n'],
  ['config/USER.md', '# User\n\nNothing is known yet.\n'],
  ['memory/MEMORY.md', '# Memory\n\n'],
  ['skills/weather.md', '# Weather\n\nSearch the web for the forecast, and sum it up.\n'],
];

const OWNER_SETTINGS: BoardData['settings'] = [
  { namespace: 'wifi_config', key: 'ssid', value: 'Virtual network' },
  { namespace: 'wifi_config', key: 'password', value: 'virtual-password' },
  { namespace: 'llm_config', key: 'api_key', value: 'demo-key' },
];

/** A stock board as its owner would have set it up, unless the options say what it holds. */
export function stockBoardData({ stock, settings, buildSettings }: BoardOptions): BoardData {
  return {
    files: stock === 'latest' ? LATER_FILES : [],
    settings: stock && !settings && !buildSettings ? OWNER_SETTINGS : [],
  };
}
