import { setTimeout as sleep } from 'node:timers/promises';
import { HEARTBEAT_MS } from '../../../firmware/protocol/constants.ts';
import { toErrorData } from '../../api/errors.ts';
import type { Board, BoardStatus } from '../../api/records.ts';
import type { Link } from '../drivers/link.ts';
import type { DialQueue } from './dial-queue.ts';
import { jittered, MAX_HINTS, type Presence, withHint } from './presence.ts';

/** After one missed heartbeat the board is looked for elsewhere, while the link may yet recover. */
const QUIET_MS = HEARTBEAT_MS + 1500;
/** With the fleet's tick, this shows a silent board as offline within 10 s. */
const SILENT_MS = 9000;
/** Flash work can stall a board for this long. */
const ABANDON_MS = 30_000;

const FIRST_RETRY_MS = 250;
/** Short enough for a board to be online within 5 s of its return, even unannounced. */
const LONGEST_RETRY_MS = 3500;
/** A board that refuses us spends a handshake on each try. */
const REFUSED_RETRY_MS = 30_000;
/** After a fault, and doubled for each further one, up to the wait after a refusal. */
const FIRST_REST_MS = 1000;
/** A new round does not wait longer than this for the last one's calls, which go on meanwhile. */
const ROUND_MS = 3000;

export interface Failure {
  status: Exclude<BoardStatus, 'online'>;
  problem: Board['problem'];
}

export const UNREACHABLE: Failure = { status: 'offline', problem: null };

/** Null unless the error is a board's fault. */
export function faultOf(error: unknown): Failure | null {
  const { code, message } = toErrorData(error);
  return code === 'faulty' ? { status: 'not-responding', problem: { code, message } } : null;
}

export interface LinkKeeperOptions {
  address: string | null;
  /** A serial port to try beside the addresses. */
  port?: string | null;
  /** False if the address that a link over USB reports is another keeper's to call. */
  learnsAddress?: false;
  queue: DialQueue;
  connect: (address: string, signal: AbortSignal) => Promise<Link | Failure>;
  onLink: (link: Link) => void;
  onChange: () => void;
  /** A link was cut for what the board sent. */
  onFault: (message: string) => void;
}

/** The presence of a paired board: one live link, and jittered rounds of calls while there is none. */
export class LinkKeeper implements Presence {
  link: Link | undefined;
  readonly #options: LinkKeeperOptions;
  readonly #failures = new Map<string, Failure>();
  /** The last address that worked. Hints never push it out. */
  #address: string | null;
  #hints: string[] = [];
  #tried = false;
  /** Calls under way to addresses that have only just been heard of. */
  #newCalls = 0;
  #silent = false;
  /** The last fault, which stands for the board's state until it has rested and is called again. */
  #rest: { failure: Failure | null; ms: number; until: number } = { failure: null, ms: 0, until: 0 };
  #search: AbortController | undefined;
  #stopped = false;
  #hurried: PromiseWithResolvers<null> | undefined;
  /** The present search's calls that are under way, by place. */
  #calls = new Map<string, Promise<void>>();
  readonly #calledAt = new Map<string, number>();

  constructor(options: LinkKeeperOptions) {
    this.#options = options;
    this.#address = options.address;
  }

  get status(): BoardStatus {
    return this.link && !this.#silent ? 'online' : this.#failure.status;
  }

  /** A board that has moved is not called offline while its handshake at the new address is under way. */
  get tried(): boolean {
    return this.#tried && (this.#newCalls === 0 || this.status === 'online');
  }

  get problem(): Board['problem'] {
    return this.status === 'online' ? null : this.#failure.problem;
  }

  get addresses(): string[] {
    return [...new Set([...this.#hints, ...(this.#address ? [this.#address] : [])])];
  }

  get #places(): string[] {
    return this.#options.port ? [...this.addresses, this.#options.port] : this.addresses;
  }

  get #failure(): Failure {
    const failures = this.#places.map((address) => this.#failures.get(address));
    return failures.find((failure) => failure?.problem) ?? this.#rest.failure ?? UNREACHABLE;
  }

  start(): void {
    if (this.#search || this.#stopped) return;
    this.#search = new AbortController();
    void this.#searchUntil(this.#search.signal);
  }

  use(link: Link): void {
    if (this.#stopped) return link.close();
    const old = this.link;
    this.#endSearch();
    this.link = link;
    this.#rest.failure = null;
    if (this.#options.learnsAddress ?? true) this.#address = link.address ?? this.#address;
    if (!link.port) this.#hints = [];
    this.#silent = false;
    this.#tried = true;
    old?.close();
    link.events.on('status', this.#options.onChange).on('close', () => this.#lost(link));
    this.#options.onLink(link);
    this.#options.onChange();
    if (link.closed) this.#lost(link);
  }

  hint(address: string): void {
    const isNew = !this.addresses.includes(address);
    this.#hints = withHint(this.#hints, address);
    for (const map of [this.#failures, this.#calledAt]) {
      for (const known of map.keys()) if (!this.#places.includes(known)) map.delete(known);
    }
    const signal = this.#search?.signal;
    if (!signal || performance.now() - (this.#calledAt.get(address) ?? -Infinity) < ROUND_MS) return;
    if (this.#newCalls >= MAX_HINTS || (!isNew && performance.now() < this.#rest.until)) return;
    this.#calledAt.set(address, performance.now());
    if (isNew) this.#newCalls++;
    void this.#options.queue.enter(true).then(async (leave) => {
      await this.#call(address, signal).finally(leave);
      if (isNew && --this.#newCalls === 0) this.#options.onChange();
    });
  }

  hurry(): void {
    this.#hurried?.resolve(null);
  }

  tick(now: number): void {
    if (!this.link) return;
    const silence = now - this.link.heardAt;
    if (silence > ABANDON_MS) return this.link.close();
    if (silence > QUIET_MS) this.start();
    else this.#endSearch();
    if (this.#silent === silence > SILENT_MS) return;
    this.#silent = !this.#silent;
    this.#options.onChange();
  }

  stop(): void {
    this.#stopped = true;
    this.#endSearch();
    this.link?.close();
  }

  #lost(link: Link): void {
    if (this.link !== link) return;
    this.link = undefined;
    if (link.fault) {
      this.#endSearch();
      this.#restAfter(faultOf(link.fault));
      this.#options.onFault(link.fault.message);
    }
    this.#options.onChange();
    this.start();
  }

  #restAfter(failure: Failure | null): void {
    const now = performance.now();
    const isRepeat = now < this.#rest.until + REFUSED_RETRY_MS;
    const ms = Math.min(REFUSED_RETRY_MS, Math.max(FIRST_REST_MS, isRepeat ? 2 * this.#rest.ms : 0));
    this.#rest = { failure, ms, until: now + ms };
  }

  #endSearch(): void {
    if (!this.#search) return;
    this.#search.abort();
    this.#search = undefined;
    this.#failures.clear();
    this.#calledAt.clear();
    this.#calls = new Map();
  }

  async #searchUntil(signal: AbortSignal): Promise<void> {
    const pause = (ms: number): Promise<unknown> => sleep(ms, undefined, { signal }).catch(() => undefined);
    // A board that takes the link and drops it at once must not be called in a tight loop.
    if (this.#tried) await pause(jittered(FIRST_RETRY_MS));
    for (let retryMs = FIRST_RETRY_MS; !signal.aborted; retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS)) {
      if (this.#rest.until > performance.now()) await pause(this.#rest.until - performance.now());
      this.addresses.forEach((address) => this.#calledAt.set(address, performance.now()));
      this.#hurried = Promise.withResolvers();
      const turn = this.#options.queue.enter(false);
      await Promise.race([turn, this.#hurried.promise]);
      const calls = Promise.all(this.#places.map((address) => this.#call(address, signal)));
      // One that was hurried still gets its turn, and must not keep it.
      void Promise.all([turn, calls]).then(([leave]) => leave());
      void calls.then(() => this.#markTried());
      await Promise.all([pause(jittered(retryMs)), Promise.race([calls, pause(ROUND_MS)])]);
      if (this.#failure.status === 'unpaired') await pause(jittered(REFUSED_RETRY_MS));
    }
  }

  /** A console takes one caller at a time and a board one handshake, so calls to a slow one must not pile up. */
  async #call(address: string, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const calls = this.#calls;
    const call = calls.get(address) ?? this.#connect(address, signal).finally(() => calls.delete(address));
    calls.set(address, call);
    await call;
  }

  async #connect(address: string, signal: AbortSignal): Promise<void> {
    const outcome = await this.#options.connect(address, signal);
    if ('events' in outcome) return signal.aborted ? outcome.close() : this.use(outcome);
    if (signal.aborted) return;
    const before = this.#failure;
    this.#failures.set(address, outcome);
    this.#rest.failure = null;
    if (outcome.problem?.code === 'faulty') this.#restAfter(null);
    if (this.#failure.problem?.message !== before.problem?.message) this.#options.onChange();
  }

  #markTried(): void {
    if (this.#tried) return;
    this.#tried = true;
    this.#options.onChange();
  }
}
