import Bonjour from 'bonjour-service';
import type { Question } from 'dns-packet';
import type { MulticastDNS } from 'multicast-dns';
import { createSocket } from 'node:dgram';
import { splitAddress } from './address.ts';
import { type LocalInterface, reachOf } from './interfaces.ts';
import { SERVICE_NAME, ServiceRecords, type Sighting } from './service-records.ts';

/** Queries are repeated at doubling intervals (RFC 6762, section 5.2), as any of them may be lost. */
const FIRST_INTERVAL_MS = 1000;
const LONGEST_INTERVAL_MS = 60_000;
/** Long enough for the rest of a split answer to arrive unasked. */
const FOLLOW_UP_MS = 150;
/** Questions that fit one packet, and how many packets one follow-up may send. */
const QUESTIONS_PER_PACKET = 12;
const MAX_FOLLOW_UP_PACKETS = 16;
/** The default buffer loses half of 1,000 boards answering at once. */
const RECEIVE_BUFFER_BYTES = 4 << 20;

export interface MdnsHandlers {
  onSighting: (sighting: Sighting, sender: string) => void;
  onProblem: (message: string) => void;
}

/** Looks for boards on one interface. Gives the function that stops it. */
export function listenOn(local: LocalInterface, { onSighting, onProblem }: MdnsHandlers): () => void {
  const socket = createSocket({ type: 'udp4', reuseAddr: true, recvBufferSize: RECEIVE_BUFFER_BYTES });
  // Bound to the interface's own address, a socket hears no multicast.
  const options: object = { socket, interface: local.address, bind: '0.0.0.0' };
  const bonjour = new Bonjour(options);
  // Its browser misses split records and changed addresses, so the records are read from its socket.
  const { mdns } = (bonjour as unknown as { server: { mdns: MulticastDNS } }).server;
  const reach = reachOf(local);
  const records = new ServiceRecords();
  const unanswered = new Map<string, Question>();
  let nextRound: NodeJS.Timeout;
  let followUp: NodeJS.Timeout | undefined;

  const ask = (questions: Question[]): void =>
    mdns.query({ questions }, (error) => {
      if (error) onProblem(error.message);
    });

  const startRound = (intervalMs: number): void => {
    ask([{ name: SERVICE_NAME, type: 'PTR' }]);
    nextRound = setTimeout(startRound, intervalMs, Math.min(intervalMs * 2, LONGEST_INTERVAL_MS));
  };

  const askForTheRest = (): void => {
    const questions = [...unanswered.values()];
    while (questions.length > 0) ask(questions.splice(0, QUESTIONS_PER_PACKET));
    unanswered.clear();
    followUp = undefined;
  };

  mdns.on('error', (error) => onProblem(error.message));
  mdns.on('response', ({ answers, additionals }, sender) => {
    if (!reach.hears(sender.address)) return;
    const heard = [...answers, ...additionals];
    const { sightings, questions } = records.take(heard);
    heard.forEach((record) => unanswered.delete(keyOf(record)));
    questions
      .slice(0, QUESTIONS_PER_PACKET * MAX_FOLLOW_UP_PACKETS - unanswered.size)
      .forEach((question) => unanswered.set(keyOf(question), question));
    if (unanswered.size > 0) followUp ??= setTimeout(askForTheRest, FOLLOW_UP_MS);
    for (const sighting of sightings) {
      if (reach.mayDial(splitAddress(sighting.address).host)) onSighting(sighting, sender.address);
    }
  });
  startRound(FIRST_INTERVAL_MS);

  return () => {
    clearTimeout(nextRound);
    clearTimeout(followUp);
    bonjour.destroy();
  };
}

function keyOf({ type, name }: { type: string; name: string }): string {
  return `${type} ${name.toLowerCase()}`;
}
