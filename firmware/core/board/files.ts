import { BoardError } from '../../protocol/errors.ts';
import { pathProblem, SCRATCH_PREFIX } from '../../protocol/paths.ts';
import type { FileEntry, StorageState, StorageUsage } from '../../protocol/records.ts';
import type { Host, HostError } from '../host.ts';
import { randomHex } from './crypto.ts';
import { DamagedFile, unlessDamaged } from './damaged-file.ts';
import type { Events } from './events.ts';
import { Flash } from './flash.ts';
import { Journal } from './journal.ts';
import type { Log } from './log.ts';
import { messageOf } from './text.ts';

/** A file's next content, written in pieces and unseen until `commit`. A call that throws discards it. */
export interface Draft {
  add(content: string | Uint8Array): void;
  sha256(): string;
  commit(): void;
  /** Harmless after `commit`. */
  discard(): void;
}

/**
 * The owner's files, by paths such as `memory/MEMORY.md`. After a power cut each holds its old content or
 * its new. Failures are `BoardError`s: `invalid`, `not-found`, `storage-full` or `unavailable`.
 */
export class Files {
  readonly #host: Host;
  readonly #events: Events;
  readonly #flash: Flash;
  readonly #journal: Journal;
  readonly #hashes = new Map<string, string>();
  readonly #damaged = new Set<string>();
  readonly #syncedBytes = new Map<string, number>();

  constructor(host: Host, events: Events, log: Log, state: StorageState) {
    this.#host = host;
    this.#events = events;
    this.#flash = new Flash(host, state);
    this.#journal = new Journal(host, this.#flash);
    const interrupted = this.#journal.unfinished?.path;
    try {
      this.#journal.removeOrphans();
      this.#finishInterrupted();
      this.#journal.clear();
      if (interrupted) log.warn('files', `Completed an interrupted write to ${interrupted}`);
    } catch (error) {
      // The board must still boot, or nobody could make room.
      log.error('files', `Recovery must wait for the next write: ${messageOf(error)}`);
    }
  }

  /** Throws if the file system did not mount, in which case there seem to be no files. */
  requireMounted(): void {
    this.#flash.requireMounted();
  }

  /** Lets a long upload be refused at its start. */
  requireRoom(bytes: number): void {
    this.#flash.requireRoom(bytes);
  }

  usage(): StorageUsage {
    return this.#flash.usage();
  }

  /** Sorted by path. Reads no flash. */
  list(prefix = ''): { path: string; size: number }[] {
    const paths = new Set(this.#flash.sizes.keys());
    if (this.#journal.unfinished) paths.add(this.#journal.unfinished.path);
    return [...paths].sort().flatMap((path) => {
      const size = path.startsWith(prefix) ? this.size(path) : null;
      return size === null ? [] : [{ path, size }];
    });
  }

  /** Null if there is no such file. Reads no flash. */
  size(path: string): number | null {
    return this.#locate(path)?.size ?? null;
  }

  read(path: string, offset = 0, length = Infinity): Uint8Array {
    const { name, size } = this.#require(path);
    const count = Math.min(length, size - offset);
    return count > 0
      ? this.#reading(path, () => this.#host.files.read(name, offset, count))
      : new Uint8Array(0);
  }

  /** The whole file, or null if there is none. Check `size` first where it may be large. */
  readText(path: string): string | null {
    return this.#locate(path) ? this.#host.utf8.decode(this.read(path)) : null;
  }

  /** Whether `sha256` would answer without reading flash. */
  isHashed(path: string): boolean {
    return this.#hashes.has(path);
  }

  sha256(path: string): string {
    const { name, size } = this.#require(path);
    const hash = this.#hashes.get(path) ?? this.#reading(path, () => this.#host.files.sha256(name, size));
    this.#hashes.set(path, hash);
    return hash;
  }

  /** Creates or replaces the file. */
  write(path: string, content: string | Uint8Array): void {
    const draft = this.draft(path);
    draft.add(content);
    draft.commit();
  }

  /** Costs the same whatever the file's size. Creates the file if need be. */
  append(path: string, content: string | Uint8Array): void {
    this.#finishInterrupted();
    const at = this.size(path);
    if (at === null) return this.write(path, content);
    const bytes = this.#bytes(content);
    this.#flash.requireRoom(2 * bytes.length);
    this.#journal.apply({ path, at, bytes });
    this.#changed(path, true);
  }

  draft(path: string): Draft {
    // Stock checked no names, and the files that it left must stay writable.
    const problem = this.#locate(path) ? null : pathProblem(path);
    if (problem) throw new BoardError('invalid', problem);
    this.#finishInterrupted();
    // Random, so that it meets no draft or journal record that an earlier boot left.
    const name = `${SCRATCH_PREFIX}draft${randomHex(this.#host, 6)}`;
    const discard = (): void => {
      if (this.#locate(path)?.name !== name) this.#flash.remove(name);
    };
    const orDiscard = (step: () => void): void => {
      try {
        step();
      } catch (error) {
        discard();
        throw error;
      }
    };
    return {
      add: (content) =>
        orDiscard(() => {
          const bytes = this.#bytes(content);
          this.#flash.requireRoom(bytes.length);
          this.#flash.append(name, bytes);
        }),
      sha256: () => this.#host.files.sha256(name, this.#flash.sizes.get(name) ?? 0),
      commit: () => orDiscard(() => this.#commit(name, path)),
      discard,
    };
  }

  /** False if there was no such file. Works on a full flash. */
  remove(path: string): boolean {
    const file = this.#locate(path);
    if (!file) return false;
    // The journal may hold the file's last lines, and must not apply to a later file of that name.
    this.#journal.clear();
    this.#flash.remove(file.name);
    this.#syncedBytes.delete(path);
    if (this.#journal.unfinished?.path === path) this.#journal.abandon();
    this.#changed(path);
    return true;
  }

  /** How many of the file's leading bytes an app has said, since boot, that it has stored. */
  syncedBytes(path: string): number {
    return this.#syncedBytes.get(path) ?? 0;
  }

  /** Takes note of a version that is the file or, as it may have grown since, its start. */
  markSynced({ path, size, sha256 }: FileEntry): void {
    const file = this.#locate(path);
    if (!file || size > file.size || size <= this.syncedBytes(path)) return;
    const hashStart = (): string => this.#reading(path, () => this.#host.files.sha256(file.name, size));
    if (sha256 !== unlessDamaged(size === file.size ? () => this.sha256(path) : hashStart)) return;
    this.#syncedBytes.set(path, size);
    this.#events.emit({ type: 'file-synced', path });
  }

  #commit(draft: string, path: string): void {
    this.#finishInterrupted();
    if (!this.#flash.sizes.has(draft)) this.#flash.append(draft, new Uint8Array(0));
    this.#syncedBytes.delete(path);
    try {
      this.#journal.apply({ path, draft });
    } catch (error) {
      // Readers already get the draft of a change that has begun.
      if (this.#journal.unfinished) this.#changed(path);
      throw error;
    }
    this.#changed(path);
  }

  #finishInterrupted(): void {
    const change = this.#journal.unfinished;
    if (!change) return;
    this.#journal.finish();
    this.#changed(change.path);
  }

  /** While a change is unfinished, readers get the whole draft, or the file without its torn end. */
  #locate(path: string): { name: string; size: number } | null {
    if (path.startsWith(SCRATCH_PREFIX)) return null;
    const change = this.#journal.unfinished?.path === path ? this.#journal.unfinished : null;
    if (change && 'at' in change) return { name: path, size: change.at };
    const name = change?.draft ?? path;
    const size = this.#flash.sizes.get(name);
    return size === undefined ? null : { name, size };
  }

  #require(path: string): { name: string; size: number } {
    this.requireMounted();
    const file = this.#locate(path);
    if (!file) throw new BoardError('not-found', `There is no file ${path}.`);
    return file;
  }

  #reading<Result>(path: string, read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      // Running out of heap says nothing about the file.
      if (!['io', 'not-found'].includes((error as HostError).code)) throw error;
      const message = `${path} is damaged in the board's flash and cannot be read. Restore or replace it from the app.`;
      if (!this.#damaged.has(path)) this.#events.emit({ type: 'file-damaged', message });
      this.#damaged.add(path);
      throw new DamagedFile('unavailable', message);
    }
  }

  #bytes(content: string | Uint8Array): Uint8Array {
    return typeof content === 'string' ? this.#host.utf8.encode(content) : content;
  }

  #changed(path: string, appended = false): void {
    this.#hashes.delete(path);
    if (!appended) this.#damaged.delete(path);
    this.#events.emit({ type: 'file-changed', path, appended });
  }
}
