import type { PinMode } from '../../../firmware/protocol/records.ts';
import { HostFailure } from '../host/host-error.ts';

type Level = 0 | 1;
export type PinDrive = Level | 'input' | 'pulled-up';

/** The ESP32-S3 has no pins 22 to 25. USB takes 19 and 20, and flash and octal PSRAM 26 to 37. */
function checkPin(pin: number): void {
  const usable = Number.isInteger(pin) && ((pin >= 0 && pin <= 18) || pin === 21 || (pin >= 38 && pin <= 48));
  if (!usable) throw new HostFailure('invalid', `GPIO ${pin} cannot be used.`);
}

export class Pins {
  readonly #modes = new Map<number, PinDrive>();
  readonly #applied = new Map<number, Level>();

  read(pin: number): { mode: PinMode; level: Level } {
    checkPin(pin);
    const mode = this.#modes.get(pin) ?? 'unset';
    if (typeof mode === 'number') return { mode: 'output', level: mode };
    // An open pin reads low here, so a pull-down is no different from none.
    const level = this.#applied.get(pin) ?? (mode === 'pulled-up' ? 1 : 0);
    return { mode: mode === 'unset' ? mode : 'input', level };
  }

  set(pin: number, mode: PinDrive): void {
    checkPin(pin);
    this.#modes.set(pin, mode);
  }

  /** What a switch or sensor puts on the pin. */
  driveInput(pin: number, level: Level): void {
    this.#applied.set(pin, level);
  }

  reset({ keepOutputs }: { keepOutputs: boolean }): void {
    for (const [pin, mode] of this.#modes)
      if (!keepOutputs || typeof mode !== 'number') this.#modes.delete(pin);
  }
}
