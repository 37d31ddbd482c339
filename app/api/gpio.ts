import { z } from 'zod';
import { board } from './fields.ts';
import type { Pin } from './records.ts';

const pin = board.extend({ pin: z.number().int() });
const levelOrNone = z.literal([0, 1, null]);

/** All but the first two need `gpio-setup`. */
export const GPIO_PARAMS = {
  'gpio.list': board,
  /** A null level releases the pin to an input. */
  'gpio.set': pin.extend({ level: levelOrNone }),
  'gpio.toggle': pin,
  /** Answers once the pulse has begun. The board ends it, by driving the other level. */
  'gpio.pulse': pin.extend({ level: z.literal([0, 1]), ms: z.number() }),
  /** A field that is left out stays as it is, and null clears one. */
  'gpio.configure': pin.extend({
    label: z.string().max(1024).nullish(),
    pull: z.enum(['up', 'down']).nullish(),
    atBoot: levelOrNone.optional(),
  }),
};

export type GpioResults = { 'gpio.list': Pin[] } & Record<
  `gpio.${'set' | 'toggle' | 'pulse' | 'configure'}`,
  Pin
>;
