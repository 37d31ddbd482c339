import { BoardError } from '../../protocol/errors.ts';
import type { PinSetup, PinSetupChange } from '../../protocol/records.ts';
import { utf8Length } from '../../protocol/utf8-length.ts';
import type { Host } from '../host.ts';
import { Saved } from './saved.ts';

/** With this, the set-ups of all 31 usable pins fit in one saved value. */
const MAX_LABEL_BYTES = 40;

type Setups = Partial<Record<number, PinSetup>>;

/** What the owner has said of each pin, which outlasts a power cut. */
export class PinSetups {
  readonly #saved: Saved<Setups>;
  #setups: Setups;

  constructor(host: Host) {
    this.#saved = new Saved(host, 'pins');
    this.#setups = this.#saved.read() ?? {};
  }

  of(pin: number): PinSetup {
    return this.#setups[pin] ?? {};
  }

  change(pin: number, change: PinSetupChange): void {
    const before = this.of(pin);
    const { label = before.label, pull = before.pull, atBoot = before.atBoot } = change;
    const setup: PinSetup = {
      ...(label?.trim() && { label: this.#checkLabel(pin, label) }),
      ...(pull && { pull }),
      ...(typeof atBoot === 'number' && { atBoot }),
    };
    const setups = { ...this.#setups, [pin]: setup };
    this.#saved.write(setups);
    this.#setups = setups;
  }

  /** A label stands for its pin in a request to the agent and on the command line, so it names only one. */
  #checkLabel(pin: number, typed: string): string {
    const label = typed.trim().replace(/\s+/g, ' ');
    const refuse = (why: string): never => {
      throw new BoardError('invalid', `The label ${why}.`);
    };
    if (utf8Length(label) > MAX_LABEL_BYTES) refuse(`is over ${MAX_LABEL_BYTES} bytes long`);
    if (/[\p{Cc}\p{Cs}]/u.test(label)) refuse('holds a control character');
    if (/^\d+$/.test(label)) refuse("would be taken for a pin's number");
    for (const [other, setup] of Object.entries(this.#setups)) {
      if (Number(other) !== pin && setup?.label?.toLowerCase() === label.toLowerCase())
        refuse(`is already on pin ${other}`);
    }
    return label;
  }
}
