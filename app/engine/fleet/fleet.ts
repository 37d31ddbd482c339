import { EventEmitter, once, setMaxListeners } from 'node:events';
import { ADVICE } from '../../api/advice.ts';
import { FleetError } from '../../api/errors.ts';
import type { Board, BoardProblem } from '../../api/records.ts';
import { Batch } from '../batch.ts';
import type { Clients } from '../calls/clients.ts';
import type { Sighting } from '../discovery/service-records.ts';
import type { Link } from '../drivers/link.ts';
import { isLoopback } from '../drivers/stock/part.ts';
import type { Store } from '../store/store.ts';
import { AddressClaims } from './address-claims.ts';
import { connectMember, type Means } from './connect-member.ts';
import { DialQueue } from './dial-queue.ts';
import { LinkKeeper, type LinkKeeperOptions } from './link-keeper.ts';
import { Member } from './member.ts';
import { newProvisionalId } from './ids.ts';
import type { BoardRecord } from './queries.ts';
import { blankRecord, isNamed, recordContact } from './record.ts';
import { StockPresence } from './stock-presence.ts';
import { acceptsConnections, StrangerProbe } from './stranger-probe.ts';

const TICK_MS = 500;
const PUBLISH_MS = 100;
const SAVE_MS = 1000;
/** More boards than this are a flood, and mDNS adds no more. */
const MAX_BOARDS = 10_000;

interface FleetEvents {
  /** Features attach their listeners here, before the link has said anything. */
  link: [member: Member, link: Link];
  /** A provisional member's rows are about to take another's id. */
  merging: [from: Member, into: Member];
  /** Its stored data is about to go. What a feature hands to the store now goes with it. */
  erasing: [member: Member];
  changed: [];
}

/** The boards that the engine knows of, and their presence. */
export class Fleet extends EventEmitter<FleetEvents> {
  readonly dialQueue = new DialQueue();
  /** When discovery last turned up a new board, on `performance.now()`'s clock. */
  lastFoundAt = 0;
  readonly #members = new Map<string, Member>();
  readonly #stopping = new AbortController();
  readonly #claims = new AddressClaims(this.stopping);
  readonly #store: Store;
  readonly #means: Means;
  readonly #published: Batch<string>;
  readonly #unsaved: Batch<Member>;
  #ticker: NodeJS.Timeout | undefined;

  constructor(store: Store, means: Means, clients: Clients) {
    super();
    setMaxListeners(0, this, this.stopping);
    this.#store = store;
    this.#means = means;
    this.#published = new Batch('Publishing boards', PUBLISH_MS, (changes) => {
      const ids = [...new Set(changes)];
      const isListed = (id: string): boolean => this.#members.get(id)?.isListed ?? false;
      const boards = ids.filter(isListed).map((id) => this.get(id).describe());
      clients.tell('fleet.changed', { boards, removedIds: ids.filter((id) => !isListed(id)) });
    });
    this.#unsaved = new Batch('Saving boards', SAVE_MS, (members) => this.save([...new Set(members)]));
  }

  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  get isFull(): boolean {
    return this.#members.size >= MAX_BOARDS;
  }

  async start(): Promise<void> {
    for (const record of await this.#store.boards.all()) {
      const member = this.add(record, record.archivedAt === null);
      if (record.sealedCredential ?? record.port ?? record.address) this.keepLinked(member).start();
    }
    this.#ticker = setInterval(() => {
      const now = performance.now();
      for (const member of this.#members.values()) member.presence?.tick(now);
    }, TICK_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.#ticker);
    for (const member of this.#members.values()) {
      this.changed(member);
      member.presence?.stop();
    }
    this.#stopping.abort();
    await this.#unsaved.flush();
  }

  all(): Member[] {
    return [...this.#members.values()];
  }

  find(id: string): Member | undefined {
    return this.#members.get(id);
  }

  get(id: string): Member {
    const member = this.#members.get(id);
    if (!member) throw new FleetError('not-found', `There is no board ${id}.`);
    return member;
  }

  /** A board that is only a record so far has no status to show. */
  list(): Board[] {
    return this.all()
      .filter((member) => member.adopted || (member.isListed && member.tried))
      .map((member) => member.describe());
  }

  add(record: BoardRecord, adopted: boolean): Member {
    const member = new Member(record, adopted);
    this.#members.set(record.id, member);
    return member;
  }

  save(members: Member[]): Promise<void> {
    for (const { adopted, record } of members) if (adopted) record.archivedAt = null;
    return this.#store.boards.save(
      members.filter((member) => this.find(member.id) === member).map((member) => member.record),
    );
  }

  sighted(sighting: Sighting): void {
    const { id, address, version, virtual } = sighting;
    if (this.stopping.aborted) return;
    const member = this.#members.get(id) ?? this.#addStranger({ ...blankRecord(id), version, virtual });
    if (!member.isListed) this.#probe(member);
    if (!member.adopted) Object.assign(member.record, { version, virtual });
    member.presence?.hint(address);
  }

  /** Stock tells no id over the network, so it is known by its address. */
  sightedStock(address: string): Member {
    const known = this.all().find(
      ({ record, presence }) =>
        record.kind === 'stock' && (record.address ?? presence?.addresses[0]) === address,
    );
    const member =
      known ??
      this.#addStranger({ ...blankRecord(newProvisionalId()), kind: 'stock', virtual: isLoopback(address) });
    if (!member.adopted) member.presence?.hint(address);
    return member;
  }

  /** Gives a provisional member's history, name, tags and address to the board that it has turned out to be. */
  async merge(from: Member, into: Member): Promise<void> {
    from.presence?.stop();
    await from.queue(() => Promise.resolve());
    this.emit('merging', from, into);
    this.#members.delete(from.id);
    if (isNamed(from.record) && !isNamed(into.record)) into.record.name = from.record.name;
    into.record.tags = [...new Set([...into.record.tags, ...from.record.tags])];
    if (into.record.kind === from.record.kind) into.record.address ??= from.record.address;
    await this.#store.boards.merge(from.id, into.record);
    this.#published.add(from.id);
    this.changed(into);
  }

  /** Takes a board out of the fleet, and keeps what is stored of it. Adopting it again brings that back. */
  async archive(member: Member): Promise<void> {
    member.presence?.stop();
    Object.assign(member, { presence: undefined, adopted: false });
    const cleared = { certificate: null, sealedCredential: null, address: null, port: null };
    Object.assign(member.record, cleared, { archivedAt: Date.now() });
    this.changed(member);
    await member.queue(() => this.save([member]));
  }

  /** Frees an archived board's id. What is stored of it must have been erased, or goes to `heir`. */
  async remove(member: Member, heir?: BoardRecord): Promise<void> {
    member.presence?.stop();
    if (heir) this.emit('merging', member, this.add(heir, false));
    this.#members.delete(member.id);
    this.changed(member);
    await (heir ? this.#store.boards.merge(member.id, heir) : this.#store.boards.remove(member.id));
  }

  /** Makes an adopted board's presence that of its link. */
  keepLinked(member: Member): LinkKeeper | StockPresence {
    const { record } = member;
    member.presence?.stop();
    const options: LinkKeeperOptions = {
      address: record.address,
      get port() {
        return record.kind === 'blank' ? null : record.port?.path;
      },
      queue: this.dialQueue,
      connect: (place, signal) => connectMember(record, this.#means, place, signal),
      onLink: (link) => {
        if (link.address) this.#claims.set(link.address, member.id);
        link.events.on('close', () => recordContact(member.record, link));
        this.emit('link', member, link);
      },
      onChange: () => this.changed(member),
      onFault: (message) => this.blame(member, `${ADVICE.board['link-cut']} ${message}`),
    };
    const keeper = record.kind === 'stock' ? new StockPresence(options) : new LinkKeeper(options);
    member.presence = keeper;
    return keeper;
  }

  changed(member: Member): void {
    if (this.stopping.aborted) return;
    const link = member.presence?.link;
    if (link) recordContact(member.record, link);
    if (member.adopted) this.#unsaved.add(member);
    this.#published.add(member.id);
    this.emit('changed');
  }

  /** Shows for a while, on a board that is online, which limit it has gone past. */
  blame(member: Member, message: string, code: BoardProblem = 'faulty'): void {
    member.conduct.note({ code, message }, () => this.changed(member));
  }

  /** Waits until the fleet is as wanted. False if the signal, the time limit or the engine's end came first. */
  async until(isAsWanted: () => boolean, signal: AbortSignal, limitMs?: number): Promise<boolean> {
    if (isAsWanted()) return true;
    const timeUp = new AbortController();
    const timer = limitMs === undefined ? undefined : setTimeout(() => timeUp.abort(), limitMs);
    const options = { signal: AbortSignal.any([signal, this.stopping, timeUp.signal]) };
    while (!options.signal.aborted && !isAsWanted())
      await once(this, 'changed', options).catch(() => undefined);
    clearTimeout(timer);
    return isAsWanted();
  }

  #addStranger(record: BoardRecord): Member {
    return this.#probe(this.add(record, false));
  }

  #probe(member: Member): Member {
    const { id, kind } = member.record;
    member.presence = new StrangerProbe({
      probe: (address) => (kind === 'stock' ? acceptsConnections(address) : this.#claims.isAt(id, address)),
      onChange: () => this.changed(member),
      onGone: () => {
        if (member.adopted) return;
        if (member.record.archivedAt === null) this.#members.delete(id);
        else member.presence = undefined;
        this.changed(member);
      },
    });
    this.lastFoundAt = performance.now();
    return member;
  }
}
