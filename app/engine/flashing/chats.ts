import { parseSessionPath } from '../../../firmware/protocol/sessions.ts';
import type { SettingValues } from '../../../firmware/protocol/settings.ts';
import type { FoundChat } from '../../api/flashing.ts';
import type { SpiffsFile } from '../../formats/spiffs.ts';
import type { Member } from '../fleet/member.ts';

export function unlistedChats(files: SpiffsFile[], settings: SettingValues): FoundChat[] {
  return files.flatMap(({ path }) => {
    const { channel, chatId = '' } = parseSessionPath(path) ?? {};
    if (channel !== 'telegram' && channel !== 'feishu') return [];
    return settings[`${channel}.allow`]?.split(',').includes(chatId) ? [] : [{ channel, chatId }];
  });
}

export async function allowChats(member: Member, chats: FoundChat[]): Promise<void> {
  const link = member.linkFor('settings');
  const { settings } = await link.call('settings.get', {});
  const values = [...Map.groupBy(chats, ({ channel }) => `${channel}.allow`)].map(([key, added]) => {
    const held = settings.find((setting) => setting.key === key)?.value.split(',') ?? [];
    return [
      key,
      [...new Set([...held, ...added.map(({ chatId }) => chatId)])].filter(Boolean).join(','),
    ] as const;
  });
  if (values.length > 0) await link.call('settings.set', { values: Object.fromEntries(values) });
}
