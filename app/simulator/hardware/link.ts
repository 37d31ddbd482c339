import { PACE } from '../pace.ts';
import { DelayQueue } from './delay-queue.ts';

const PACKET_BYTES = 1460;

/** The air time that the paced boards of one fleet share. */
export class Air {
  #freeAt = 0;

  /** Books the time for these bytes, and tells when they are through. */
  book(bytes: number, now: number): number {
    this.#freeAt = Math.max(this.#freeAt, now) + bytes / PACE.wifi.sharedRate;
    // Stations take turns packet by packet, so a lone packet does not wait for others' bulk data.
    return bytes <= PACKET_BYTES ? now : this.#freeAt;
  }
}

export interface LinkPace {
  rate: number;
  oneWay: number;
  air?: Air;
}

/** One direction of a link. What it carries arrives in order. */
export class Lane {
  readonly #queue: DelayQueue;
  readonly #pace: LinkPace | null;
  #freeAt = 0;

  constructor(pace: LinkPace | null) {
    this.#pace = pace;
    this.#queue = new DelayQueue(pace === PACE.usb);
  }

  carry(bytes: number, arrive: () => void): void {
    if (!this.#pace) return this.#queue.push(0, arrive);
    const { rate, oneWay, air } = this.#pace;
    const now = performance.now();
    this.#freeAt = Math.max(Math.max(this.#freeAt, now) + bytes / rate, air?.book(bytes, now) ?? 0);
    this.#queue.push(this.#freeAt + oneWay, arrive);
  }

  setHeld(held: boolean): void {
    this.#queue.setHeld(held);
  }
}

type Obstacle = 'frozen' | 'no-wifi';

/** A board's Wi-Fi or USB link. While it is blocked nothing is lost, as TCP would send it again. */
export class Link {
  readonly inbound: Lane;
  readonly outbound: Lane;
  readonly #obstacles = new Set<Obstacle>();

  constructor(pace: LinkPace | null) {
    this.inbound = new Lane(pace);
    this.outbound = new Lane(pace);
  }

  get blocked(): boolean {
    return this.#obstacles.size > 0;
  }

  setBlocked(obstacle: Obstacle, present: boolean): void {
    if (present) this.#obstacles.add(obstacle);
    else this.#obstacles.delete(obstacle);
    this.inbound.setHeld(this.blocked);
    this.outbound.setHeld(this.blocked);
  }
}
