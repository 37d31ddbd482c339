import { setTimeout as sleep } from 'node:timers/promises';
import { FleetError } from '../../api/errors.ts';
import type { Params } from '../../api/methods.ts';
import type { Fleet } from './fleet.ts';
import type { Member } from './member.ts';
import { foldId, foldName } from './names.ts';
import { tagIn } from './tags.ts';

/** mDNS queries go out at the start, after 1 s and after 3 s. */
const SECOND_QUERY_MS = 1000;
const THIRD_QUERY_MS = 3000;
/** How long boards take to answer one. */
const ANSWER_MS = 250;
const POLL_MS = 25;
/** More boards than this wait their turn to be called. */
const MAX_HURRIED = 8;
/** Enough for the handshake of a board that is returning just now. */
const LONG_GONE_WAIT_MS = 2000;

type Query = Params<'fleet.select'>;

/** Waits for the fleet to come to a state, for the commands that need one before they act. */
export class Selection {
  readonly #fleet: Fleet;
  readonly #startedAt = performance.now();

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  async survey(signal: AbortSignal): Promise<void> {
    this.#fleet.dialQueue.openAfter(0);
    while (!signal.aborted && performance.now() < this.#surveyEnd()) await sleep(POLL_MS);
    await this.#untilEach(this.#fleet.all(), (member) => member.tried, signal);
  }

  async select(query: Query, signal: AbortSignal): Promise<Member[]> {
    const { selector, until } = query;
    const terms = selector.split(',').map((term) => term.trim());
    if (terms.includes(''))
      throw new FleetError('usage', 'Name the boards: a name, an id, "tag:NAME" or "all", joined by commas.');
    const members = new Set<Member>();
    for (const term of terms) {
      for (const member of await this.#match(term, query, signal)) members.add(member);
    }
    if (members.size <= MAX_HURRIED) for (const { presence } of members) presence?.hurry?.();
    else if (until !== 'known') this.#fleet.dialQueue.openAfter(0);
    if (until === 'tried')
      await this.#untilEach([...members], (member) => this.#hasHadItsChance(member), signal);
    if (until === 'online') {
      const isGivenUp = terms.every(isGroup) ? this.#givingUp(query.waitMs) : () => false;
      await this.#untilEach(
        [...members],
        (member) => isAsLinkedAsItGets(member) || isGivenUp(member),
        signal,
      );
    }
    return [...members];
  }

  /** Packets get lost, so a survey goes on until a query turns up no board that the one before it missed. */
  #surveyEnd(): number {
    const { lastFoundAt } = this.#fleet;
    const secondQueryAt = this.#startedAt + SECOND_QUERY_MS;
    if (this.#fleet.all().length > 0 && lastFoundAt < secondQueryAt) return secondQueryAt + ANSWER_MS;
    return Math.max(this.#startedAt + THIRD_QUERY_MS, lastFoundAt + ANSWER_MS) + ANSWER_MS;
  }

  async #match(term: string, { scope, until }: Query, signal: AbortSignal): Promise<Member[]> {
    if (isAll(term)) {
      // No job that needs a link is meant for the copy of a dump.
      if (scope === 'adopted')
        return this.#fleet
          .all()
          .filter(({ adopted, presence }) => adopted && (until !== 'online' || presence));
      await this.survey(signal);
      return this.#fleet.all().filter(({ presence }) => presence && presence.status !== 'offline');
    }
    const tag = tagIn(term);
    if (tag !== null) {
      const tagged = this.#fleet.all().filter((member) => member.adopted && member.record.tags.includes(tag));
      if (tagged.length === 0) throw new FleetError('not-found', `No board has the tag "${tag}".`);
      return tagged;
    }
    // An adopted board is known from the start. Discovery can only show that the name is of an unpaired one.
    const limitMs = scope === 'adopted' ? Math.max(0, this.#surveyEnd() - performance.now()) : undefined;
    await this.#fleet.until(() => this.#named(term).length > 0, signal, limitMs);
    const matches = this.#named(term);
    if (matches.length === 0) throw new FleetError('not-found', `No board has the name or id "${term}".`);
    if (matches.length > 1) {
      const ids = matches.map((member) => member.id).join(', ');
      throw new FleetError('usage', `Several boards are called "${term}". Give the id of one: ${ids}.`);
    }
    return matches;
  }

  /** In a large fleet some board is always off. A job on a group soon goes on without those that have long been. */
  #givingUp(waitMs: number): (member: Member) => boolean {
    const askedAt = performance.now();
    const goneBy = askedAt - this.#startedAt > waitMs ? Date.now() - waitMs : -Infinity;
    return ({ tried, record }) =>
      tried && (record.lastSeen ?? 0) < goneBy && performance.now() > askedAt + LONG_GONE_WAIT_MS;
  }

  /** An adopted board's name hides a stranger's. */
  #named(term: string): Member[] {
    const byId = this.#fleet.find(foldId(term));
    if (byId) return [byId];
    const name = foldName(term);
    const named = this.#fleet.all().filter((member) => foldName(member.record.name) === name);
    return named.some((member) => member.adopted) ? named.filter((member) => member.adopted) : named;
  }

  /** A board that is not at its old address gets the time that discovery needs to find its new one. */
  #hasHadItsChance(member: Member): boolean {
    return (
      isAsLinkedAsItGets(member) ||
      (member.tried && performance.now() > this.#startedAt + SECOND_QUERY_MS + ANSWER_MS)
    );
  }

  async #untilEach(
    members: Member[],
    isReady: (member: Member) => boolean,
    signal: AbortSignal,
  ): Promise<void> {
    for (const member of members) {
      while (!isReady(member) && !signal.aborted && !this.#fleet.stopping.aborted) {
        await this.#fleet.until(() => isReady(member), signal, ANSWER_MS);
      }
    }
  }
}

const isAll = (term: string): boolean => term.toLowerCase() === 'all';
const isGroup = (term: string): boolean => isAll(term) || tagIn(term) !== null;

/** No wait helps a board that is unpaired or imported, or whose key is locked away. */
function isAsLinkedAsItGets({ presence }: Member): boolean {
  // A stock board has two ways to it, and is online by the first.
  if (presence?.status === 'online') return presence.tried;
  return !presence || presence.status === 'unpaired' || presence.problem?.code === 'keychain';
}
