import type { SecretStore } from '../secrets/secret-store.ts';
import type { Store } from '../store/store.ts';

type Table = 'profiles' | 'boardNotes';

/** Documents that may hold secrets: in RAM once asked for, and sealed in the database. */
export class SealedMap<Value> {
  readonly #store: Store;
  readonly #secrets: SecretStore;
  readonly #table: Table;
  #loaded: Promise<Map<string, Value>> | undefined;
  /** The latest change of each document. */
  readonly #saved = new Map<string, Promise<unknown>>();

  constructor(store: Store, secrets: SecretStore, table: Table) {
    this.#store = store;
    this.#secrets = secrets;
    this.#table = table;
  }

  /** A locked keychain rejects, and is asked again next time. */
  all(): Promise<ReadonlyMap<string, Value>> {
    return this.#map();
  }

  async get(key: string): Promise<Value | undefined> {
    return (await this.#map()).get(key);
  }

  /** `change` gives the new document, or undefined to remove it. Its changes are made one at a time. */
  update(key: string, change: (value: Value | undefined) => Value | undefined): Promise<void> {
    const saving = Promise.resolve(this.#saved.get(key)).then(async () => {
      const map = await this.#map();
      const before = map.get(key);
      const value = change(before);
      if (JSON.stringify(value) === JSON.stringify(before)) return;
      const table = this.#store[this.#table];
      if (value === undefined) {
        await table.remove(key);
        map.delete(key);
      } else {
        await table.put(key, await this.#secrets.seal(this.#table, JSON.stringify(value)));
        map.set(key, value);
      }
    });
    this.#saved.set(
      key,
      saving.catch(() => undefined),
    );
    return saving;
  }

  /** For a row that the store has dropped by other means. */
  forget(key: string): void {
    void this.#loaded?.then(
      (map) => map.delete(key),
      () => undefined,
    );
  }

  /** For a row that the store gives another key by other means. A document that has that key stays. */
  async rename(from: string, to: string): Promise<void> {
    const map = await this.#loaded;
    const value = map?.get(from);
    if (map?.delete(from) && value !== undefined && !map.has(to)) map.set(to, value);
  }

  #map(): Promise<Map<string, Value>> {
    return (this.#loaded ??= this.#load().catch((error: unknown) => {
      this.#loaded = undefined;
      throw error;
    }));
  }

  async #load(): Promise<Map<string, Value>> {
    const map = new Map<string, Value>();
    for (const { key, sealed } of await this.#store[this.#table].all()) {
      map.set(key, JSON.parse(await this.#secrets.open(this.#table, sealed)) as Value);
    }
    return map;
  }
}
