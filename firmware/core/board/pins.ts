import { BoardError } from '../../protocol/errors.ts';
import { PINS, RESERVED_FOR, reservedUse } from '../../protocol/pins.ts';
import type { PinState } from '../../protocol/records.ts';
import { parsePins } from '../../protocol/setting-values.ts';
import type { Host } from '../host.ts';
import type { Events } from './events.ts';
import type { Log } from './log.ts';
import type { Settings } from './settings.ts';

/** Reading never changes a pin. A pin that cannot be used gives an `invalid` error, in stock's words. */
export class Pins {
  readonly #host: Host;
  readonly #events: Events;
  readonly #log: Log;
  readonly #settings: Settings;

  constructor(host: Host, events: Events, log: Log, settings: Settings) {
    this.#host = host;
    this.#events = events;
    this.#log = log;
    this.#settings = settings;
  }

  /** Every pin of the chip, blocked ones included. */
  list(): PinState[] {
    const allowed = this.#allowed();
    return PINS.map((pin) => {
      const blocked = reservedUse(pin) ?? (allowed.includes(pin) ? null : 'not-allowed');
      return blocked ? { pin, mode: 'unset', level: null, blocked } : this.#state(pin);
    });
  }

  requireUsable(pin: number): void {
    const use = reservedUse(pin);
    if (use) {
      const purpose = use === 'usb' ? 'ESP32-S3 USB Serial/JTAG (GPIO19/20)' : RESERVED_FOR[use];
      throw new BoardError('invalid', `pin ${pin} is reserved for ${purpose}; choose a different pin`);
    }
    if (!this.#allowed().includes(pin)) throw new BoardError('invalid', `pin ${pin} is not in allowed list`);
  }

  read(pin: number): PinState {
    this.requireUsable(pin);
    return this.#state(pin);
  }

  /** A level makes the pin an output; null releases it. `by` is named in the log. */
  set(pin: number, level: 0 | 1 | null, by: string): PinState {
    this.requireUsable(pin);
    if (level === null) this.#host.gpio.release(pin);
    else this.#host.gpio.drive(pin, level);
    this.#log.info(
      'gpio',
      `Pin ${pin} ${level === null ? 'released' : level ? 'set HIGH' : 'set LOW'} by ${by}`,
    );
    const state = this.#state(pin);
    this.#events.emit({ type: 'pin-changed', state });
    return state;
  }

  /** Whether the owner lets the agent set this pin without asking. */
  isConfirmationWaived(pin: number): boolean {
    return parsePins(this.#settings.get('gpio.unconfirmed')).includes(pin);
  }

  #allowed(): number[] {
    return parsePins(this.#settings.get('gpio.allowed'));
  }

  #state(pin: number): PinState {
    return { pin, ...this.#host.gpio.read(pin), blocked: null };
  }
}
