import { Allowance } from '../allowance.ts';
import { remember } from '../discovery/remember.ts';
import { dial } from '../drivers/managed/dial.ts';
import { acceptsConnections } from './stranger-probe.ts';

/** A handshake takes a board seconds, so false records must not have it make one after another. */
const HANDSHAKES = { burst: 8, perSecond: 1 / 20 };

/** The last board said to be at each address. */
export class AddressClaims {
  readonly #ids = new Map<string, string>();
  readonly #handshakes = new Map<string, Allowance>();
  readonly #stopping: AbortSignal;

  constructor(stopping: AbortSignal) {
    this.#stopping = stopping;
  }

  set(address: string, id: string): void {
    remember(this.#ids, address, id);
  }

  /** Only where two boards are said to share an address is it worth a handshake to ask which is there. */
  async isAt(id: string, address: string): Promise<boolean> {
    if ((this.#ids.get(address) ?? id) === id) {
      this.set(address, id);
      return acceptsConnections(address);
    }
    const handshakes =
      this.#handshakes.get(address) ?? remember(this.#handshakes, address, new Allowance(HANDSHAKES));
    if (!handshakes.take(1)) return false;
    const greeting = await dial(address, this.#stopping).catch(() => undefined);
    if (!greeting) return false;
    greeting.connection.close();
    this.set(address, greeting.hello.id);
    return greeting.hello.id === id;
  }
}
