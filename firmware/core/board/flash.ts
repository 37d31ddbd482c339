import { BoardError } from '../../protocol/errors.ts';
import { spaceFor } from '../../protocol/paths.ts';
import type { StorageState, StorageUsage } from '../../protocol/records.ts';
import type { Host, HostError } from '../host.ts';
import { messageOf } from './text.ts';

const FULL = "The board's flash is full. Delete files or old conversations to make room.";
const NOT_READY = {
  unmountable: "The board's file system will not mount, and was left untouched. Back it up over USB.",
  'short-names': "The board's file system has the layout of MimiClaw 0.1.0. Convert it over USB.",
};

/** The files as they lie in flash, with their sizes in RAM, as a miss would scan the whole partition. */
export class Flash {
  readonly sizes = new Map<string, number>();
  readonly #host: Host;
  readonly #state: StorageState;

  constructor(host: Host, state: StorageState) {
    this.#host = host;
    this.#state = state;
    if (state === 'ready') this.#list();
  }

  requireMounted(): void {
    if (this.#state !== 'ready') throw new BoardError('unavailable', NOT_READY[this.#state]);
  }

  usage(): StorageUsage {
    return this.#state === 'ready' ? this.#host.files.usage() : { totalBytes: 0, usedBytes: 0 };
  }

  requireRoom(bytes: number): void {
    this.requireMounted();
    const { totalBytes, usedBytes } = this.usage();
    if (spaceFor(bytes) > totalBytes - usedBytes) throw new BoardError('storage-full', FULL);
  }

  append(name: string, bytes: Uint8Array): void {
    this.#change(() => this.#host.files.append(name, bytes));
    this.sizes.set(name, (this.sizes.get(name) ?? 0) + bytes.length);
  }

  rename(from: string, to: string): void {
    this.#change(() => this.#host.files.rename(from, to));
    this.sizes.set(to, this.sizes.get(from) ?? 0);
    this.sizes.delete(from);
  }

  /** Harmless if there is no such file. */
  remove(name: string): void {
    if (!this.sizes.has(name)) return;
    this.#change(() => this.#host.files.remove(name));
    this.sizes.delete(name);
  }

  #change(change: () => void): void {
    try {
      change();
    } catch (error) {
      // Any part of the change may have happened.
      this.#list();
      if ((error as HostError).code === 'full') throw new BoardError('storage-full', FULL);
      throw new BoardError('unavailable', `The board could not write to its flash: ${messageOf(error)}`);
    }
  }

  #list(): void {
    const files = this.#host.files.list();
    this.sizes.clear();
    for (const { path, size } of files) this.sizes.set(path, size);
  }
}
