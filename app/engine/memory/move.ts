import { isSettingKey, normaliseSettings, SETTINGS } from '../../../firmware/protocol/settings.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { MovePlan } from '../../api/memory-records.ts';
import type { Params } from '../../api/methods.ts';
import type { Services } from '../feature.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Member } from '../fleet/member.ts';
import { nameProblem } from '../fleet/names.ts';
import { changeTags } from '../fleet/tags.ts';
import type { Editor } from './editor.ts';
import type { FileData } from './history-queries.ts';

/** Leaves room for a suffix within the longest name. */
const KEPT_NAME_LENGTH = 48;

/** Makes one board the replacement of another, which may be dead. The old one keeps its record, under another name. */
export async function move(
  { store, fleet }: Services,
  editor: Editor,
  files: FileData[],
  { fromId, toId, secrets, dryRun }: Params<'memory.move'>,
): Promise<MovePlan> {
  const [old, next] = [fleet.get(fromId), await editor.open(toId)];
  const link = next.linkFor('settings');
  const known = await store.settings.get(fromId);
  // The replacement is on a network already, and another would take it out of reach.
  const carried = (known ?? []).filter(({ key }) => isSettingKey(key) && !key.startsWith('wifi.'));
  const plain = carried.filter(({ secret }) => !secret);
  const given = checkSecrets(secrets);
  const about = {
    settings: plain.filter(({ isDefault }) => !isDefault).map(({ key }) => key),
    missingSecrets: carried
      .filter(({ key, secret, value }) => secret && value && !given[key])
      .map(({ key }) => key),
    settingsKnown: known !== undefined,
  };
  const plan = await editor.apply(next, files, { author: 'copy', dryRun: true, settings: known });
  if (dryRun) return { ...plan, ...about };

  const tags = changeTags(next.record.tags, old.record.tags, []);
  const values = Object.fromEntries(plain.map(({ key, value, isDefault }) => [key, isDefault ? '' : value]));
  await link.call('settings.set', { values: { ...values, ...given } });
  const done = await editor.apply(next, files, { author: 'copy', dryRun: false, settings: known });
  const { name } = old.record;
  Object.assign(old.record, { name: retiredName(fleet, old), tags: [] });
  Object.assign(next.record, { name, tags });
  for (const member of [old, next]) fleet.changed(member);
  await fleet.save([old, next]);
  return { ...done, ...about };
}

/** An empty one is left out, where as a setting it would erase the replacement's own. */
function checkSecrets(secrets: Record<string, string>): Record<string, string> {
  const given = Object.entries(secrets).filter(([, value]) => value.trim() !== '');
  const stray = given.find(([key]) => !isSettingKey(key) || !SETTINGS[key].secret || key.startsWith('wifi.'));
  if (stray) throw new FleetError('usage', `${stray[0]} is not a secret that moves with a board.`);
  try {
    return normaliseSettings(Object.fromEntries(given));
  } catch (error) {
    throw new FleetError('invalid', toErrorData(error).message);
  }
}

function retiredName(fleet: Fleet, { record }: Member): string {
  for (let count = 1; ; count++) {
    const name = `${record.name.slice(0, KEPT_NAME_LENGTH).toWellFormed()} (replaced${count > 1 ? ` ${count}` : ''})`;
    if (!nameProblem(name, fleet.all())) return name;
  }
}
