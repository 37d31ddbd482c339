import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Appends } from '../../../firmware/protocol/records.ts';
import { parseSessionPath } from '../../../firmware/protocol/sessions.ts';
import { FleetError, STORAGE_ERRORS } from '../../api/errors.ts';
import { inBackground } from '../background.ts';
import type { Connection } from '../drivers/link.ts';
import type { Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import { type Exchange, pull, type Tally } from './pull.ts';
import { push } from './push.ts';
import { Quota, SyncPaused } from './quota.ts';

/** Boards that sync unasked at one time; more would crowd chat off the air. */
const BACKGROUND_SYNCS = 8;
/** A board that is slow or silent gives up its place after this, and goes on beside the others. */
const PLACE_HELD_MS = 15_000;
const MAX_ROUNDS = 5;
const RETRY_MS = 10_000;
/** A board hashes a history to check its receipt, and trims none that is shorter than this. */
const RECEIPT_FROM_BYTES = 128 * 1024;
/** Half of what a trimmed history keeps, so that a receipt is never too old to allow the trim. */
const RECEIPT_EVERY_BYTES = 32 * 1024;

/** Keeps the store and each board level, from the moment it links and at each change. */
export class Syncer {
  readonly #services: Services;
  readonly #background = new PQueue({ concurrency: BACKGROUND_SYNCS });
  /** With the board's latest announcement. */
  readonly #waiting = new Map<Member, Appends | undefined>();
  /** The sizes receipted on each link. A board forgets them when it restarts. */
  readonly #receipts = new WeakMap<Connection, Map<string, number>>();
  /** Links whose last sync failed, and whose news waits for the next try. */
  readonly #resting = new WeakSet<Connection>();
  readonly #quotas = new WeakMap<Member, Quota>();

  constructor(services: Services) {
    this.#services = services;
    services.fleet.on('erasing', (member) => this.#quotas.delete(member));
    services.fleet.on('link', (member, link) => {
      if (!link.capabilities.includes('files')) return;
      link.events.on('files.changed', ({ appends }) => this.#soon(member, appends));
      this.#soon(member);
    });
  }

  /** `thorough` checks every hash, and tries again the edits that the board has refused. */
  sync(member: Member, thorough: boolean, appends?: Appends): Promise<Tally> {
    const { store, clients, fleet } = this.#services;
    const boardId = member.id;
    const onStored = (paths: string[]): void => clients.tell('files.changed', { boardId, paths });
    return member.queue(async () => {
      const link = member.linkFor('files');
      const quota = this.#quotas.get(member) ?? new Quota(await store.files.history(boardId));
      this.#quotas.set(member, quota);
      const accepted = quota.begin(thorough);
      if (accepted !== null) await store.files.acceptHistory(boardId, accepted);
      if (thorough && member.conduct.withdraw('sync-paused')) fleet.changed(member);
      const exchange = { store, boardId, link, quota, onStored, appends };
      const isFirst = !this.#receipts.has(exchange.link);
      const tally = await pull(exchange, thorough);
      for (let round = 1; !(await push(exchange, thorough || isFirst || tally.removed > 0)); round++) {
        if (round === MAX_ROUNDS) throw new FleetError('busy', 'The board keeps changing the edited files.');
        await pull(exchange, true);
      }
      await this.#sendReceipts(exchange);
      return tally;
    });
  }

  /** Syncs if the board can, and otherwise leaves that for when it can. */
  async tryNow(member: Member): Promise<void> {
    if (!member.presence?.link?.capabilities.includes('files')) return;
    await this.sync(member, false).catch((error: unknown) => {
      if (!(error instanceof FleetError) || STORAGE_ERRORS.includes(error.code)) throw error;
      this.#soon(member);
    });
  }

  #soon(member: Member, appends?: Appends): void {
    const link = member.presence?.link;
    if (!link?.capabilities.includes('files') || this.#resting.has(link)) return;
    const isWaiting = this.#waiting.has(member);
    this.#waiting.set(member, appends);
    if (isWaiting) return;
    const start = async (): Promise<void> => {
      const announced = this.#waiting.get(member);
      this.#waiting.delete(member);
      await this.sync(member, false, announced).catch((error: unknown) => {
        // A link that has only stalled will not announce these changes again.
        if (!link.closed) this.#rest(member, link);
        if (!(error instanceof FleetError) || error.code !== 'faulty') throw error;
        if (!link.closed)
          this.#services.fleet.blame(
            member,
            error.message,
            error instanceof SyncPaused ? 'sync-paused' : 'faulty',
          );
      });
    };
    // A board that is busy with a long job takes no place from the others meanwhile.
    const whenFree = member.queue(() => Promise.resolve());
    const holdPlace = async (): Promise<void> => {
      const work = start();
      const done = new AbortController();
      inBackground(
        `Syncing ${member.id}`,
        work.finally(() => done.abort()),
      );
      await sleep(PLACE_HELD_MS, undefined, { ref: false, signal: done.signal }).catch(() => undefined);
    };
    void whenFree.then(async () => {
      const restMs = this.#quotas.get(member)?.restMs() ?? 0;
      if (restMs > 0) await sleep(restMs, undefined, { ref: false });
      await this.#background.add(holdPlace);
    });
  }

  #rest(member: Member, link: Connection): void {
    if (this.#resting.has(link)) return;
    this.#resting.add(link);
    setTimeout(() => {
      this.#resting.delete(link);
      this.#soon(member);
    }, RETRY_MS).unref();
  }

  async #sendReceipts({ store, boardId, link }: Exchange): Promise<void> {
    const sent = this.#receipts.get(link) ?? new Map<string, number>();
    this.#receipts.set(link, sent);
    // A board that keeps no log of its changes trims nothing either.
    if ((await store.files.cursor(boardId)) === null) return;
    for (const { path, size, sha256 } of await store.files.longerThan(boardId, RECEIPT_FROM_BYTES)) {
      const growth = size - (sent.get(path) ?? 0);
      if (!parseSessionPath(path) || (growth >= 0 && growth < RECEIPT_EVERY_BYTES)) continue;
      await link.call('files.synced', { files: [{ path, size, sha256 }] });
      sent.set(path, size);
    }
  }
}
