import type { PinState } from '../../../firmware/protocol/records.ts';
import type { GpioResults } from '../../api/gpio.ts';
import type { Pin } from '../../api/records.ts';
import type { Link } from '../drivers/link.ts';
import type { Feature, Services } from '../feature.ts';

export function startGpio({ fleet, clients }: Services): Feature<keyof GpioResults> {
  fleet.on('link', ({ id: boardId }, link) => {
    link.events.on('gpio.changed', (state) => clients.tell('gpio.changed', { boardId, pin: toPin(state) }));
  });
  const basic = (boardId: string): Link => fleet.get(boardId).linkFor('gpio');
  const full = (boardId: string): Link => fleet.get(boardId).linkFor('gpio-setup');
  return {
    handlers: {
      'gpio.list': async ({ boardId }) => (await basic(boardId).call('gpio.list', {})).pins.map(toPin),
      'gpio.set': ({ boardId, ...params }) => basic(boardId).call('gpio.set', params).then(toPin),
      'gpio.toggle': ({ boardId, ...params }) => full(boardId).call('gpio.toggle', params).then(toPin),
      'gpio.pulse': ({ boardId, ...params }) => full(boardId).call('gpio.pulse', params).then(toPin),
      'gpio.configure': ({ boardId, ...params }) => full(boardId).call('gpio.configure', params).then(toPin),
    },
  };
}

/** A board tells how long ago, as its clock may be unset. */
function toPin({ changed, ...state }: PinState): Pin {
  return {
    ...state,
    ...(changed && { changed: { by: changed.by, at: Math.round(Date.now() - changed.agoMs) } }),
  };
}
