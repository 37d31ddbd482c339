import type { Feature, Services } from '../feature.ts';

export function startGpio({ fleet, clients }: Services): Feature<'gpio.list' | 'gpio.set'> {
  fleet.on('link', ({ id: boardId }, link) => {
    link.events.on('gpio.changed', (pin) => clients.tell('gpio.changed', { boardId, pin }));
  });
  return {
    handlers: {
      'gpio.list': async ({ boardId }) =>
        (await fleet.get(boardId).linkFor('gpio').call('gpio.list', {})).pins,
      'gpio.set': ({ boardId, pin, level }) =>
        fleet.get(boardId).linkFor('gpio').call('gpio.set', { pin, level }),
    },
  };
}
