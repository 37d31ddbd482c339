import type { Host } from '../host.ts';

const NAMESPACE = 'mimi_state';

/** A small JSON value in NVS, which stays writable when the file system is full or will not mount. */
export class Saved<Value> {
  readonly #host: Host;
  readonly #key: string;

  /** The key has at most 15 characters, and the JSON at most 3999 bytes. */
  constructor(host: Host, key: string) {
    this.#host = host;
    this.#key = key;
  }

  read(): Value | null {
    return JSON.parse(this.#host.settings.get(NAMESPACE, this.#key, 'string') ?? 'null') as Value | null;
  }

  /** Atomic. Null erases the value. */
  write(value: Value | null): void {
    if (value === null) this.#host.settings.erase(NAMESPACE, this.#key);
    else this.#host.settings.set(NAMESPACE, this.#key, 'string', JSON.stringify(value));
  }
}
