import type { Answer, Question, TxtData } from 'dns-packet';
import { SERVICE_TYPE, type ServiceText } from '../../../firmware/protocol/constants.ts';
import { remember } from './remember.ts';

export const SERVICE_NAME = `${SERVICE_TYPE}.local`;
/** A board has one of each. Every pair of them is a sighting, so one packet could otherwise make millions. */
const MAX_ADDRESSES_OF_HOST = 4;
const MAX_BOARDS_OF_HOST = 16;
/** A whole name, by RFC 1035. Compression lets a packet spell far longer ones. */
const MAX_NAME_LENGTH = 255;

/** A hint that a board may be at an address. It proves nothing. */
export interface Sighting {
  id: string;
  address: string;
  version: string | null;
  virtual: boolean;
}

interface Instance {
  /** As the responder spelt it. */
  name: string;
  server?: { target: string; port: number };
  text?: Partial<ServiceText>;
}

/** Puts a board's PTR, SRV, TXT and A records together, whatever packets and order they come in. */
export class ServiceRecords {
  readonly #instances = new Map<string, Instance>();
  readonly #addressesByHost = new Map<string, string[]>();
  readonly #instancesByHost = new Map<string, Set<Instance>>();

  /** Gives the boards that one packet tells of, and the questions that would complete the others. */
  take(records: Answer[]): { sightings: Sighting[]; questions: Question[] } {
    const touched = new Set<Instance>();
    const addresses = new Map<string, string[]>();
    // A goodbye counts as any other record does: it is a reason to check on the board.
    for (const record of records) {
      const name = record.name.toLowerCase();
      if ([name, ...namesIn(record)].some(({ length }) => length > MAX_NAME_LENGTH)) continue;
      if (record.type === 'A')
        addresses.set(name, [...(addresses.get(name) ?? []), record.data].slice(0, MAX_ADDRESSES_OF_HOST));
      else if (record.type === 'PTR' && name === SERVICE_NAME) touched.add(this.#instance(record.data));
      else if (name.endsWith(`.${SERVICE_NAME}`)) {
        const instance = this.#instance(record.name);
        if (record.type === 'TXT') instance.text = parseText(record.data);
        if (record.type === 'SRV')
          this.#setServer(instance, record.data.target.toLowerCase(), record.data.port);
        touched.add(instance);
      }
    }
    for (const [host, list] of addresses) {
      remember(this.#addressesByHost, host, list);
      this.#instancesByHost.get(host)?.forEach((instance) => touched.add(instance));
    }
    return {
      sightings: [...touched].flatMap((instance) => this.#sightings(instance)),
      questions: [...touched].flatMap((instance) => this.#questions(instance)),
    };
  }

  #instance(name: string): Instance {
    return this.#instances.get(name.toLowerCase()) ?? remember(this.#instances, name.toLowerCase(), { name });
  }

  #setServer(instance: Instance, target: string, port: number): void {
    if (instance.server) this.#instancesByHost.get(instance.server.target)?.delete(instance);
    instance.server = { target, port };
    const sharers = this.#instancesByHost.get(target) ?? remember(this.#instancesByHost, target, new Set());
    if (sharers.add(instance).size > MAX_BOARDS_OF_HOST)
      sharers.delete(sharers.values().next().value ?? instance);
  }

  #sightings({ server, text }: Instance): Sighting[] {
    const id = text?.id?.toLowerCase() ?? '';
    if (!server?.port || !/^[0-9a-f]{12}$/.test(id)) return [];
    return (this.#addressesByHost.get(server.target) ?? []).map((host) => ({
      id,
      address: `${host}:${server.port}`,
      version: text?.version ?? null,
      virtual: text?.virtual === '1',
    }));
  }

  #questions({ name, server, text }: Instance): Question[] {
    const questions: Question[] = [];
    if (!text) questions.push({ name, type: 'TXT' });
    if (!server) questions.push({ name, type: 'SRV' });
    else if (!this.#addressesByHost.has(server.target)) questions.push({ name: server.target, type: 'A' });
    return questions;
  }
}

function namesIn(record: Answer): string[] {
  if (record.type === 'PTR') return [record.data];
  return record.type === 'SRV' ? [record.data.target] : [];
}

/** Keys ignore case (RFC 6763, section 6.4). */
function parseText(data: TxtData): Partial<ServiceText> {
  const pairs = [data].flat().map((item) => {
    const [key = '', ...value] = item.toString().split('=');
    return [key.toLowerCase(), value.join('=')] as const;
  });
  const { id, version, virtual } = Object.fromEntries(pairs);
  return { id, version, virtual: virtual === '1' ? '1' : '0' };
}
