import type { SettingKey, SettingValues } from '../../../firmware/protocol/settings.ts';
import { FleetError } from '../../api/errors.ts';
import type { Services } from '../feature.ts';
import { holds, type Notes } from './notes.ts';
import { localhostProblem } from './values.ts';

/** A service hands each of a bot's messages to one listener only. */
const ONE_PER_BOARD: [SettingKey, string][] = [
  ['telegram.token', 'Telegram bot token'],
  ['feishu.appId', 'Feishu app'],
];

export interface Target {
  /** Null for a board that is still to be flashed. */
  id: string | null;
  name: string;
  virtual: boolean;
  values: SettingValues;
}

/** Throws for what a board would accept, but could not work with. */
export async function checkTargets(
  { fleet, store }: Services,
  notes: Notes,
  targets: Target[],
): Promise<void> {
  for (const { name, virtual, values } of targets) {
    const problem = virtual ? null : localhostProblem(values);
    if (problem) throw new FleetError('invalid', `${name}: ${problem} Nothing was changed.`);
  }
  for (const [key, title] of ONE_PER_BOARD) {
    const users = new Map<string, string>();
    const refuse = (first: string, second: string): never => {
      throw new FleetError(
        'conflict',
        `${first} and ${second} would share one ${title}, and each miss the messages that the other takes. Give each its own. Nothing was changed.`,
      );
    };
    for (const { name, values } of targets) {
      const value = values[key];
      if (!value) continue;
      const first = users.get(value);
      if (first !== undefined) refuse(first, name);
      users.set(value, name);
    }
    if (users.size === 0) continue;
    const changing = new Set(targets.filter(({ values }) => key in values).map(({ id }) => id));
    for (const { id, adopted, presence, record } of fleet.all()) {
      if (!adopted || !presence || changing.has(id)) continue;
      const [note, settings = []] = await Promise.all([notes.get(id), store.settings.get(id)]);
      const coming = note?.queued?.values[key];
      for (const [value, name] of users) {
        if (coming === undefined ? holds(note, settings, key, value) : coming === value)
          refuse(record.name, name);
      }
    }
  }
}
