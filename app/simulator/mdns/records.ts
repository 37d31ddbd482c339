import type { Answer, Question } from 'dns-packet';
import { SERVICE_TYPE, type ServiceText } from '../../../firmware/protocol/constants.ts';

export const SERVICE_NAME = `${SERVICE_TYPE}.local`;
/** The lifetimes that ESP-IDF's responder gives, in seconds. */
const LONG_TTL = 4500;
const SHORT_TTL = 120;

export interface Service {
  id: string;
  address: string;
  port: number;
  text: ServiceText;
  /** The board's link is down for now. */
  muted(): boolean;
}

export type ServiceRecord = Extract<Answer, { ttl?: number | undefined }> & { ttl: number };

/** Lists the service type itself, for browsers of all types (RFC 6763, section 9). */
export const TYPE_RECORD: ServiceRecord = {
  name: '_services._dns-sd._udp.local',
  type: 'PTR',
  ttl: LONG_TTL,
  data: SERVICE_NAME,
};

export function recordsOf({ id, address, port, text }: Service): ServiceRecord[] {
  const instance = `mimiclaw-${id}.${SERVICE_NAME}`;
  const target = `mimiclaw-${id}.local`;
  const strings = Object.entries(text).map((pair) => pair.join('='));
  // The PTR is shared with other boards, so it alone must not flush caches.
  return [
    { name: SERVICE_NAME, type: 'PTR', ttl: LONG_TTL, data: instance },
    { name: instance, type: 'SRV', ttl: SHORT_TTL, flush: true, data: { target, port } },
    { name: instance, type: 'TXT', ttl: LONG_TTL, flush: true, data: strings },
    { name: target, type: 'A', ttl: SHORT_TTL, flush: true, data: address },
  ];
}

/** Equal for records that say the same, whether made here or read from a packet. */
function identify(record: Answer): string {
  const start = `${record.name} ${record.type}`.toLowerCase();
  switch (record.type) {
    case 'PTR':
    case 'A':
      return `${start} ${record.data.toLowerCase()}`;
    case 'SRV':
      return `${start} ${record.data.target.toLowerCase()}:${record.data.port}`;
    case 'TXT':
      return `${start} ${[record.data].flat().join(' ')}`;
    default:
      return start;
  }
}

/** Tells whether a query wants a record: it asks for it, and does not know it with half its life left (RFC 6762, 7.1). */
export function wantedBy(questions: Question[], knownAnswers: Answer[]): (record: ServiceRecord) => boolean {
  const asked = new Set(questions.map(({ name, type }) => `${name} ${type}`.toLowerCase()));
  const known = new Map(knownAnswers.map((answer) => [identify(answer), 'ttl' in answer ? answer.ttl : 0]));
  return (record) =>
    [record.type, 'ANY'].some((type) => asked.has(`${record.name} ${type}`.toLowerCase())) &&
    (known.get(identify(record)) ?? 0) < record.ttl / 2;
}
