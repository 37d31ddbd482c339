import { CRON_PATH } from '../../../firmware/protocol/job.ts';
import { effectiveValue, isSettingKey, type SettingValues } from '../../../firmware/protocol/settings.ts';
import { FleetError } from '../../api/errors.ts';
import type { SpiffsFile } from '../../formats/spiffs.ts';
import type { Member } from '../fleet/member.ts';
import { LISTING } from '../memory/pull.ts';
import { sha256Of } from '../sha256.ts';

/** Throws unless the running firmware itself sees each of these files and settings. */
export async function compareWithBoard(
  member: Member,
  files: SpiffsFile[],
  settings: SettingValues,
): Promise<void> {
  const differing: string[] = [];
  if (files.length > 0) {
    const link = member.linkFor('files');
    const listing = await link.call('files.list', {}, LISTING);
    const listed = new Map(listing.files.map((file) => [file.path, file]));
    for (const { path, data } of files) {
      const file = listed.get(path);
      // The firmware rewrites its schedule as jobs fall due, which they may as soon as it starts.
      if (file?.sha256 === sha256Of(data) || (file && path === CRON_PATH)) continue;
      // A job that was due may have added to a history or a note already. The bytes under it were verified.
      if (!file || file.size <= data.length) differing.push(path);
    }
  }
  for (const { key, value, secret } of (await member.linkFor('settings').call('settings.get', {})).settings) {
    if (!isSettingKey(key) || !settings[key]) continue;
    if (secret ? value === '' : value !== effectiveValue(key, settings)) differing.push(key);
  }
  if (differing.length > 0)
    throw new FleetError('conflict', `These differ on the board: ${differing.join(', ')}.`);
}
