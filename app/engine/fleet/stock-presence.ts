import type { Board, BoardStatus } from '../../api/records.ts';
import type { Link } from '../drivers/link.ts';
import { isLoopback, StockPart } from '../drivers/stock/part.ts';
import { StockLink } from '../drivers/stock/stock-link.ts';
import { LinkKeeper, type LinkKeeperOptions } from './link-keeper.ts';
import type { Presence } from './presence.ts';

/** The presence of a stock board, whose console and gateway each come and go by themselves. */
export class StockPresence implements Presence {
  link: StockLink | undefined;
  readonly #options: LinkKeeperOptions;
  readonly #console: LinkKeeper;
  #gateway: LinkKeeper;
  #stopped = false;

  constructor(options: LinkKeeperOptions) {
    this.#options = options;
    this.#console = this.#keeper({ address: null, learnsAddress: false });
    this.#gateway = this.#keeper({ port: null });
  }

  get status(): BoardStatus {
    return this.link ? 'online' : this.#troubled.status;
  }

  get problem(): Board['problem'] {
    return this.link ? null : this.#troubled.problem;
  }

  get #troubled(): LinkKeeper {
    return this.#gateway.problem && !this.#console.problem ? this.#gateway : this.#console;
  }

  get tried(): boolean {
    return this.#console.tried && this.#gateway.tried;
  }

  get addresses(): string[] {
    return this.#gateway.addresses;
  }

  start(): void {
    for (const keeper of [this.#console, this.#gateway]) if (!keeper.link) keeper.start();
  }

  use(link: Link): void {
    (link.port === null ? this.#gateway : this.#console).use(link);
    this.start();
  }

  /** What mDNS says is about managed firmware, which this board is not known to run. */
  hint(): void {
    return undefined;
  }

  hurry(): void {
    this.#console.hurry();
    this.#gateway.hurry();
  }

  tick(now: number): void {
    this.#console.tick(now);
    this.#gateway.tick(now);
  }

  stop(): void {
    this.#stopped = true;
    this.#console.stop();
    this.#gateway.stop();
  }

  #keeper(way: Partial<LinkKeeperOptions>): LinkKeeper {
    return new LinkKeeper({
      ...this.#options,
      ...way,
      onLink: () => undefined,
      onChange: () => this.#changed(),
    });
  }

  /** The console knows where the board is. Its old address may be another board's by now. */
  #followAddress(): void {
    const reported = this.#console.link?.address;
    const old = this.#gateway;
    // A virtual board's gateway is on a port of its own, which its console does not tell.
    if (this.#stopped || !reported || isLoopback(reported) || old.addresses.includes(reported)) return;
    this.#gateway = this.#keeper({ address: reported, port: null });
    old.stop();
    this.#gateway.start();
  }

  #changed(): void {
    this.#followAddress();
    const [first, ...rest] = [this.#console, this.#gateway].flatMap(({ link, status }) =>
      !this.#stopped && status === 'online' && link instanceof StockPart ? [link] : [],
    );
    const old = this.link;
    const same =
      old?.parts[0] === first && old?.parts[1] === rest[0] && old?.status.bootId === first?.status.bootId;
    if (!same) {
      old?.retire();
      this.link = first && new StockLink([first, ...rest]);
      if (this.link) this.#options.onLink(this.link);
    }
    this.#options.onChange();
  }
}
