import type { SettingType } from '../../../firmware/core/host.ts';
import { HostFailure } from '../host/host-error.ts';
import { readRecord, type Shelf, writeRecord } from './shelf.ts';

export interface SettingSeed {
  namespace: string;
  key: string;
  /** `string` unless given. */
  type?: SettingType;
  value: string;
}

interface Setting {
  type: SettingType;
  value: string;
}

const MAX_NAME_BYTES = 15;
const MAX_STRING_BYTES = 3999;
const ENTRY_BYTES = 32;
/** Six pages of 126 entries, of which NVS keeps one page free. */
const TOTAL_ENTRIES = 5 * 126;
const INTEGER_RANGES = { u16: [0n, 0xffffn], i64: [-(2n ** 63n), 2n ** 63n - 1n] } as const;

/** A board's NVS. */
export class SettingsStore {
  readonly #shelf: Shelf;

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
  }

  list(): Required<SettingSeed>[] {
    return Array.from(this.#shelf.entries(), ([name]) => {
      const [namespace, key] = JSON.parse(name) as [string, string];
      return { namespace, key, ...(this.#read(name) as Setting) };
    });
  }

  /** As in NVS, a value of another type than the one asked for is not found. */
  get(namespace: string, key: string, type?: SettingType): string | null {
    const setting = this.#read(nameOf(namespace, key));
    return setting && setting.type === (type ?? setting.type) ? setting.value : null;
  }

  set(namespace: string, key: string, type: SettingType, value: string): void {
    const name = nameOf(namespace, key);
    const setting = { type, value: normalise(type, value) };
    // The new value is written before the old one is erased, so both need room.
    const held = Array.from(this.#shelf.entries(), ([other]) => entriesOf(this.#read(other)));
    if (held.reduce((sum, entries) => sum + entries, entriesOf(setting)) > TOTAL_ENTRIES) {
      throw new HostFailure('full', 'There is no room for more settings.');
    }
    writeRecord(this.#shelf, name, setting);
  }

  erase(namespace: string, key: string): void {
    this.#shelf.change([[nameOf(namespace, key), null]]);
  }

  #read(name: string): Setting | undefined {
    return readRecord(this.#shelf, name) as Setting | undefined;
  }
}

function nameOf(namespace: string, key: string): string {
  if ([namespace, key].some((name) => name === '' || Buffer.byteLength(name) > MAX_NAME_BYTES)) {
    throw new HostFailure('invalid', `The name of a setting has 1 to ${MAX_NAME_BYTES} characters.`);
  }
  return JSON.stringify([namespace, key]);
}

function normalise(type: SettingType, value: string): string {
  if (type === 'string') {
    if (Buffer.byteLength(value) <= MAX_STRING_BYTES && !value.includes('\0')) return value.toWellFormed();
    throw new HostFailure('invalid', `A setting holds up to ${MAX_STRING_BYTES} bytes, none of them NUL.`);
  }
  const [least, most] = INTEGER_RANGES[type];
  const number = /^-?\d{1,20}$/.test(value) ? BigInt(value) : null;
  if (number === null || number < least || number > most) {
    throw new HostFailure('invalid', `The value is not a whole number of type ${type}.`);
  }
  return number.toString();
}

function entriesOf(setting: Setting | undefined): number {
  return setting?.type === 'string' ? 1 + Math.ceil((Buffer.byteLength(setting.value) + 1) / ENTRY_BYTES) : 1;
}
