import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { FleetError } from '../../api/errors.ts';
import type { Store } from '../store/store.ts';
import { createKey, type KeyPlace, parsePlace, PLACE_PREFERENCE, readKey } from './data-key.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** A locked keychain may prompt, so its refusal stands for a while. */
const RETRY_MS = 30_000;

/** Encrypts credentials under the data folder's one key. `owner` binds a sealed secret to its row. */
export class SecretStore {
  readonly #store: Store;
  readonly #dataFolder: string;
  readonly #useKeychain: boolean;
  #key: Promise<Buffer> | undefined;

  constructor(store: Store, dataFolder: string, useKeychain: boolean) {
    this.#store = store;
    this.#dataFolder = dataFolder;
    this.#useKeychain = useKeychain;
  }

  async place(): Promise<KeyPlace | null> {
    return parsePlace(await this.#store.preferences.get(PLACE_PREFERENCE));
  }

  /** Fails now if sealing would fail later. */
  async unlock(): Promise<void> {
    await this.#getKey();
  }

  async seal(owner: string, secret: string): Promise<Uint8Array> {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, await this.#getKey(), nonce).setAAD(Buffer.from(owner));
    return Buffer.concat([nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()]);
  }

  async open(owner: string, sealed: Uint8Array): Promise<string> {
    const key = await this.#getKey();
    try {
      const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES))
        .setAAD(Buffer.from(owner))
        .setAuthTag(sealed.subarray(-TAG_BYTES));
      return Buffer.concat([
        decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)),
        decipher.final(),
      ]).toString();
    } catch {
      throw new FleetError('keychain', 'The stored pairing does not open with the key of this data folder.');
    }
  }

  #getKey(): Promise<Buffer> {
    this.#key ??= this.#loadKey().catch((error: unknown) => {
      setTimeout(() => (this.#key = undefined), RETRY_MS).unref();
      throw error;
    });
    return this.#key;
  }

  async #loadKey(): Promise<Buffer> {
    let place = await this.place();
    if (!place) {
      place = await createKey(this.#dataFolder, this.#useKeychain);
      await this.#store.preferences.set(PLACE_PREFERENCE, JSON.stringify(place));
    }
    return readKey(this.#dataFolder, place);
  }
}
