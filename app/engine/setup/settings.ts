import { isSettingKey } from '../../../firmware/protocol/settings.ts';
import { inBackground } from '../background.ts';
import type { Handlers, Services } from '../feature.ts';
import { oneAtATime } from '../one-at-a-time.ts';
import { latestLoss } from '../store/loss-notice.ts';
import type { Changes } from './changes.ts';
import { type Notes, queuedIn } from './notes.ts';
import { cleanValues } from './values.ts';

export type SettingMethod = `settings.${'get' | 'set' | 'change' | 'queued' | 'resolve'}`;

/** Settings are read from the board. A copy is kept for while it is away, in which each secret is only a mask. */
export function settingHandlers(
  { store, fleet, clients }: Services,
  notes: Notes,
  changes: Changes,
): Handlers<SettingMethod> {
  fleet.on('link', (member, link) => {
    if (!link.capabilities.includes('settings')) return;
    const boardId = member.id;
    const keepCopy = oneAtATime(async () => {
      await store.settings.set(boardId, (await link.call('settings.get', {})).settings);
      clients.tell('setup.changed', null);
    });
    link.events.on('settings.changed', () => {
      inBackground(`Reading the settings of ${boardId}`, keepCopy());
      clients.tell('settings.changed', { boardId });
    });
    inBackground(
      `Bringing the settings of ${boardId} up to date`,
      keepCopy().then(() => changes.deliver(member)),
    );
  });

  return {
    'settings.get': async ({ boardId }) =>
      (await fleet.get(boardId).linkFor('settings').call('settings.get', {})).settings,
    'settings.set': async ({ boardId, values: given }) => {
      const member = fleet.get(boardId);
      const values = cleanValues(
        Object.fromEntries(Object.entries(given).filter(([key]) => isSettingKey(key))),
      );
      await changes.check([{ member, values }]);
      return changes.send(member, { ...given, ...values });
    },
    'settings.change': async ({ boardIds, values: given, dryRun }) => {
      const values = cleanValues(given);
      const wanted = [...new Set(boardIds)].map((id) => ({ member: fleet.get(id), values }));
      await changes.check(wanted);
      return Promise.all(wanted.map((one) => changes.apply(one, dryRun)));
    },
    'settings.queued': async () => {
      const loss = await latestLoss(store);
      return [...(await notes.all())].flatMap(([boardId, note]) => {
        const queued = queuedIn(note, loss);
        return queued
          ? { boardId, keys: Object.keys(queued.values), queuedAt: queued.at, problem: queued.problem }
          : [];
      });
    },
    'settings.resolve': async ({ boardId, keep }) => {
      await changes.resolve(fleet.get(boardId), keep);
      return null;
    },
  };
}
