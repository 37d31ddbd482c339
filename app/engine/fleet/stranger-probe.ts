import { once } from 'node:events';
import { connect } from 'node:net';
import type { BoardStatus } from '../../api/records.ts';
import { splitAddress } from '../discovery/address.ts';
import { jittered, type Presence, withHint } from './presence.ts';

/** Seldom: the board may be someone else's, and a classroom has many computers looking. */
const PROBE_INTERVAL_MS = 20_000;
/** However many records arrive. */
const SHORTEST_INTERVAL_MS = 1000;
const CONNECT_TIMEOUT_MS = 3000;
const FORGET_MS = 90_000;

export interface StrangerProbeOptions {
  /** Says whether this board is the one at the address. */
  probe: (address: string) => Promise<boolean>;
  onChange: () => void;
  onGone: () => void;
}

/** The presence of a board that is not paired, to which no link can be held. */
export class StrangerProbe implements Presence {
  status: BoardStatus = 'offline';
  tried = false;
  addresses: string[] = [];
  firstLook: Promise<void> | undefined;
  readonly problem = null;
  readonly link = undefined;
  readonly #options: StrangerProbeOptions;
  #probedAt = -Infinity;
  #dueAt = 0;
  #lastSignAt = 0;
  #probing = false;

  constructor(options: StrangerProbeOptions) {
    this.#options = options;
  }

  hint(address: string): void {
    const news = this.status === 'offline' || !this.addresses.includes(address);
    this.#lastSignAt = performance.now();
    if (!news) return;
    this.addresses = withHint(this.addresses, address);
    this.#dueAt = this.#probedAt + SHORTEST_INTERVAL_MS;
    this.tick(this.#lastSignAt);
  }

  tick(now: number): void {
    if (this.status === 'offline' && now - this.#lastSignAt > FORGET_MS) this.#options.onGone();
    else if (now >= this.#dueAt && !this.#probing) {
      const look = this.#probe();
      this.firstLook ??= look;
    }
  }

  stop(): void {
    this.#dueAt = Infinity;
  }

  async #probe(): Promise<void> {
    const { addresses } = this;
    this.#probing = true;
    this.#probedAt = performance.now();
    this.#dueAt = this.#probedAt + jittered(PROBE_INTERVAL_MS);
    const answers = await Promise.all(addresses.map(this.#options.probe));
    const found = addresses[answers.indexOf(true)];
    const status = found ? 'unpaired' : 'offline';
    const changed = !this.tried || status !== this.status || addresses.length > 1;
    if (found) {
      this.#lastSignAt = performance.now();
      if (this.addresses === addresses) this.addresses = [found];
    }
    this.status = status;
    this.tried = true;
    this.#probing = false;
    if (changed) this.#options.onChange();
  }
}

/** A bare TCP connection, which spares the board a handshake. */
export async function acceptsConnections(address: string, timeoutMs = CONNECT_TIMEOUT_MS): Promise<boolean> {
  const socket = connect(splitAddress(address)).unref();
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(timeoutMs) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
