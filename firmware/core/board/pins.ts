import { BoardError } from '../../protocol/errors.ts';
import { PINS, RESERVED_FOR, reservedUse } from '../../protocol/pins.ts';
import type { PinSetupChange, PinState } from '../../protocol/records.ts';
import { parsePins } from '../../protocol/setting-values.ts';
import type { Board } from './board.ts';
import type { Stop } from './events.ts';
import { PinSetups } from './pin-setups.ts';

type Services = Pick<Board, 'host' | 'boot' | 'events' | 'log' | 'settings' | 'timers' | 'reboot'>;

/** Reading never changes a pin. A pin that cannot be used gives an `invalid` error, in stock's words. */
export class Pins {
  readonly #board: Services;
  readonly #setups: PinSetups;
  readonly #changes = new Map<number, { by: string; uptimeMs: number }>();
  readonly #pulses = new Map<number, Stop>();

  constructor(board: Services) {
    this.#board = board;
    this.#setups = new PinSetups(board.host);
    // A planned reboot keeps the outputs as they were, so a pin that was released stays so.
    const isPlanned = board.boot.resetReason === 'software';
    for (const pin of this.#allowed()) {
      const { atBoot, pull } = this.#setups.of(pin);
      if (atBoot !== undefined && !isPlanned) this.#apply(pin, atBoot, 'start-up');
      else if (pull) this.#applyPull(pin);
    }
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

  /** A level makes the pin an output; null releases it. Either cuts a pulse short. `by` is named in the log. */
  set(pin: number, level: 0 | 1 | null, by: string): PinState {
    this.requireUsable(pin);
    this.#apply(pin, level, by);
    this.#pulses.get(pin)?.();
    return this.#announce(pin);
  }

  toggle(pin: number, by: string): PinState {
    return this.set(pin, this.read(pin).level ? 0 : 1, by);
  }

  /** Drives `level` for `ms`, and then the other level, whatever becomes of the caller. */
  pulse(pin: number, level: 0 | 1, ms: number, by: string): PinState {
    const { reboot, timers } = this.#board;
    this.requireUsable(pin);
    if (reboot.pending) throw new BoardError('busy', 'The board is about to restart.');
    this.#apply(pin, level, by);
    this.#pulses.get(pin)?.();
    // A planned reboot keeps levels and loses timers, which would leave the pulse on for good.
    const letReboot = reboot.hold();
    const stopTimer = timers.after(ms, () => {
      this.#apply(pin, level ? 0 : 1, by);
      this.#pulses.get(pin)?.();
      this.#announce(pin);
    });
    this.#pulses.set(pin, () => {
      this.#pulses.delete(pin);
      stopTimer();
      letReboot();
    });
    return this.#announce(pin);
  }

  /** Never changes what an output drives. */
  configure(pin: number, change: PinSetupChange, by: string): PinState {
    this.requireUsable(pin);
    this.#setups.change(pin, change);
    if (change.pull !== undefined) this.#applyPull(pin);
    this.#board.log.info('gpio', `Set-up of pin ${pin} changed by ${by}`);
    return this.#announce(pin);
  }

  /** Whether the owner lets the agent set this pin without asking. */
  isConfirmationWaived(pin: number): boolean {
    return parsePins(this.#board.settings.get('gpio.unconfirmed')).includes(pin);
  }

  #allowed(): number[] {
    return parsePins(this.#board.settings.get('gpio.allowed'));
  }

  #apply(pin: number, level: 0 | 1 | null, by: string): void {
    const { host, log } = this.#board;
    if (level === null) this.#release(pin);
    else host.gpio.drive(pin, level);
    this.#changes.set(pin, { by, uptimeMs: host.system.uptimeMs() });
    log.info('gpio', `Pin ${pin} ${level === null ? 'released' : level ? 'set HIGH' : 'set LOW'} by ${by}`);
  }

  #applyPull(pin: number): void {
    if (this.#board.host.gpio.read(pin).mode !== 'output') this.#release(pin);
  }

  #release(pin: number): void {
    this.#board.host.gpio.release(pin, this.#setups.of(pin).pull ?? 'none');
  }

  #announce(pin: number): PinState {
    const state = this.#state(pin);
    this.#board.events.emit({ type: 'pin-changed', state });
    return state;
  }

  #state(pin: number): PinState {
    const { gpio, system } = this.#board.host;
    const change = this.#changes.get(pin);
    return {
      pin,
      ...gpio.read(pin),
      blocked: null,
      ...this.#setups.of(pin),
      ...(change && { changed: { by: change.by, agoMs: system.uptimeMs() - change.uptimeMs } }),
      ...(this.#pulses.has(pin) && { pulsing: true }),
    };
  }
}
