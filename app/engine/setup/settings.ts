import type { Feature, Services } from '../feature.ts';

/** A board's settings live on the board alone, so that no secret among them is ever stored here. */
export function startSettings({ fleet, clients }: Services): Feature<'settings.get' | 'settings.set'> {
  fleet.on('link', ({ id: boardId }, link) => {
    link.events.on('settings.changed', () => clients.tell('settings.changed', { boardId }));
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
