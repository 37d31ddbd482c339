import { inBackground } from '../background.ts';
import type { Feature, Services } from '../feature.ts';

/** Settings are read from the board. A copy is kept for its replacement, in which each secret is only a mask. */
export function startSettings({ store, fleet, clients }: Services): Feature<'settings.get' | 'settings.set'> {
  fleet.on('link', ({ id: boardId }, link) => {
    if (!link.capabilities.includes('settings')) return;
    const keepCopy = (): void =>
      inBackground(
        `Reading the settings of ${boardId}`,
        link.call('settings.get', {}).then(({ settings }) => store.settings.set(boardId, settings)),
      );
    link.events.on('settings.changed', () => {
      keepCopy();
      clients.tell('settings.changed', { boardId });
    });
    keepCopy();
  });
  return {
    handlers: {
      'settings.get': async ({ boardId }) =>
        (await fleet.get(boardId).linkFor('settings').call('settings.get', {})).settings,
      'settings.set': async ({ boardId, values }) =>
        (await fleet.get(boardId).linkFor('settings').call('settings.set', { values })).settings,
    },
  };
}
