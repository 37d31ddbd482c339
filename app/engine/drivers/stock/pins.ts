import { PINS, reservedUse } from '../../../../firmware/protocol/pins.ts';
import type { PinState } from '../../../../firmware/protocol/records.ts';
import { toolLine } from './quoting.ts';
import type { StockShell } from './shell.ts';

const isAllowed = (pin: number): boolean => (pin >= 1 && pin <= 18) || [21, 38, 46].includes(pin);

/** A call that names no pin touches none, and its refusal shows that the tool is there. */
export async function hasPinTools(shell: StockShell): Promise<boolean> {
  return (
    shell.commands.has('tool_exec') &&
    (await shell.run(toolLine('gpio_write', {}))).includes("'pin' required")
  );
}

/** Stock reads a pin by making it an input, which releases a relay. So a list tells only what was done from here. */
export class StockPins {
  readonly #shell: StockShell;
  readonly #known = new Map<number, PinState>();

  constructor(shell: StockShell) {
    this.#shell = shell;
  }

  list(): PinState[] {
    return PINS.map((pin) => {
      const blocked = reservedUse(pin) ?? (isAllowed(pin) ? null : 'not-allowed');
      return this.#known.get(pin) ?? { pin, mode: 'unset', level: null, blocked };
    });
  }

  /** Null releases the pin, and so reads it. */
  async set(pin: number, level: 0 | 1 | null): Promise<PinState> {
    const [, word] = await (level === null
      ? this.#shell.tool('gpio_read', { pin }, /Pin \d+ = (HIGH|LOW)/)
      : this.#shell.tool('gpio_write', { pin, state: level }, /Pin \d+ set to (HIGH|LOW)/));
    const state: PinState = {
      pin,
      mode: level === null ? 'input' : 'output',
      level: word === 'HIGH' ? 1 : 0,
      blocked: null,
    };
    this.#known.set(pin, state);
    return state;
  }

  /** Levels do not survive a reboot. */
  forget(): void {
    this.#known.clear();
  }
}
