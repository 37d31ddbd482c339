import type { RemoteInfo } from 'node:dgram';
import { once } from 'node:events';
import { BlockList } from 'node:net';
import { networkInterfaces } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import createMdns, { type QueryPacket, type ResponseOutgoingPacket } from 'multicast-dns';
import PQueue from 'p-queue';
import { recordsOf, type Service, type ServiceRecord, TYPE_RECORD, wantedBy } from './records.ts';

const MDNS_PORT = 5353;
const TRUNCATED = 1 << 9;
/** A listener's default buffer holds a few hundred packets, so a large fleet answers in bursts. */
const PACKETS_PER_BURST = 50;
const BURST_GAP_MS = 10;
const MAX_WAITING = 10_000;
/** An announcement is sent twice, as one packet may be lost (RFC 6762, section 8.3). */
const REPEAT_MS = 1000;
/** How long to wait for the rest of a query's known answers (section 7.2). */
const CONTINUATION_MS = 400;
/** The longest life of a record given to a plain DNS client (section 6.7). */
const ONE_SHOT_TTL = 10;

export interface Responder {
  publish(service: Service): void;
  /** Stops answering without a goodbye, as a board that loses power does. */
  withdraw(id: string): void;
  /** Says goodbye for every service. */
  close(): Promise<void>;
}

/** Answers for a whole fleet on one interface, with one packet per board. */
export async function startResponder(interfaceAddress: string, port = MDNS_PORT): Promise<Responder> {
  const subnet = subnetOf(interfaceAddress);
  // Bound to the interface's own address, the socket would hear no multicast.
  const mdns = createMdns({ interface: interfaceAddress, bind: '0.0.0.0', port });
  await once(mdns, 'ready');
  const services = new Map<string, { service: Service; records: ServiceRecord[] }>();
  const unfinished = new Map<string, QueryPacket>();
  const outbox = new PQueue({ intervalCap: PACKETS_PER_BURST, interval: BURST_GAP_MS });
  const waiting = new Set<string>();
  let open = true;

  /** A packet that is already waiting is not queued again, so repeated queries cannot build a backlog. */
  function send(packet: ResponseOutgoingPacket, to?: RemoteInfo): void {
    const key = JSON.stringify([packet.id, packet.answers, to?.address, to?.port]);
    if (waiting.has(key) || (to && waiting.size >= MAX_WAITING)) return;
    waiting.add(key);
    outbox
      .add(() => {
        waiting.delete(key);
        return new Promise((sent) => mdns.respond(packet, to, sent));
      })
      .catch(() => {
        // A one-shot reply repeats the question, which may not encode. The asker gets no answer.
      });
  }

  function answer(query: QueryPacket, from: RemoteInfo): void {
    const isWanted = wantedBy(query.questions, query.answers);
    const reachable = [...services.values()].filter(({ service }) => !service.muted());
    const sets = reachable.length > 0 ? [[TYPE_RECORD], ...reachable.map(({ records }) => records)] : [];
    for (const records of sets) {
      const answers = records.filter(isWanted);
      if (answers.length === 0) continue;
      const additionals = records.filter((record) => record.type !== 'PTR' && !answers.includes(record));
      if (from.port === port) send({ answers, additionals });
      else send(oneShotReply(query, answers, additionals), from);
    }
  }

  mdns.on('query', (query, from) => {
    // The socket also hears unicast, and groups that other programs have joined on other interfaces.
    if (!open || !subnet.check(from.address)) return;
    const sender = `${from.address}:${from.port}`;
    const begun = unfinished.get(sender);
    if (begun && query.questions.length === 0) return void begun.answers.push(...query.answers);
    if (!(query.flags & TRUNCATED)) return answer(query, from);
    unfinished.set(sender, query);
    void sleep(CONTINUATION_MS, undefined, { ref: false }).then(() => {
      unfinished.delete(sender);
      answer(query, from);
    });
  });

  return {
    publish(service) {
      if (!open) return;
      const entry = { service, records: recordsOf(service) };
      services.set(service.id, entry);
      const announce = (): void => {
        if (services.get(service.id) === entry && !service.muted()) send({ answers: entry.records });
      };
      announce();
      setTimeout(announce, REPEAT_MS).unref();
    },
    withdraw: (id) => void services.delete(id),
    async close() {
      open = false;
      outbox.clear();
      for (const { records } of services.values())
        send({ answers: records.map((record) => ({ ...record, ttl: 0 })) });
      services.clear();
      await outbox.onIdle();
      await new Promise<void>((closed) => mdns.destroy(closed));
    },
  };
}

function oneShotReply(
  query: QueryPacket,
  answers: ServiceRecord[],
  additionals: ServiceRecord[],
): ResponseOutgoingPacket {
  const plain = (record: ServiceRecord): ServiceRecord => ({ ...record, ttl: ONE_SHOT_TTL, flush: false });
  const { id, questions } = query;
  return { id, questions, answers: answers.map(plain), additionals: additionals.map(plain) };
}

function subnetOf(interfaceAddress: string): BlockList {
  for (const { address, family, cidr } of Object.values(networkInterfaces()).flatMap((list) => list ?? [])) {
    if (family !== 'IPv4' || !cidr) continue;
    const subnet = new BlockList();
    subnet.addSubnet(address, Number(cidr.split('/')[1]));
    if (subnet.check(interfaceAddress)) return subnet;
  }
  throw new Error(`No network interface of this computer has the IPv4 address ${interfaceAddress}.`);
}
