import { EventEmitter, once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ErrorData } from '../../api/errors.ts';
import { inBackground } from '../background.ts';
import { logTrouble } from '../log.ts';
import { hasRoom } from './storage-errors.ts';

const PROBE_MS = 1000;
/** Enough for the database's log to reach its next checkpoint, so that the fault does not come and go. */
const ROOM_BYTES = 8 * 1024 ** 2;

interface StorageEvents {
  change: [fault: ErrorData | null];
  /** A write has left text for the search index to catch up with. */
  backlog: [];
}

/**
 * Whether the store takes writes. After a full or failing disk has refused one, it takes none until there is room
 * again, so that nothing is stored on top of a hole. Features catch up on `change`. Damage lasts until a repair.
 */
export class Storage extends EventEmitter<StorageEvents> {
  fault: ErrorData | null = null;
  readonly #dataFolder: string;
  readonly #resume: () => Promise<unknown>;
  readonly #stopping = new AbortController();

  constructor(dataFolder: string, resume: () => Promise<unknown>) {
    super();
    this.setMaxListeners(0);
    this.#dataFolder = dataFolder;
    this.#resume = resume;
  }

  fail(fault: ErrorData): void {
    const before = this.fault;
    if (before?.code === fault.code) return;
    this.fault = fault;
    logTrouble(fault.code, fault.message);
    this.emit('change', fault);
    if (!before) inBackground('Waiting for the disk', this.#resumeWhenWritable());
  }

  /** For a write that nothing would make again: it waits out a full disk. */
  async persist<Result>(write: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await write();
      } catch (error) {
        if (!this.#mayPass()) throw error;
        await once(this, 'change', { signal: this.#stopping.signal });
      }
    }
  }

  stop(): void {
    this.#stopping.abort();
  }

  #mayPass(): boolean {
    return this.fault !== null && this.fault.code !== 'database-damaged';
  }

  async #resumeWhenWritable(): Promise<void> {
    do await sleep(PROBE_MS, undefined, { signal: this.#stopping.signal });
    while (this.#mayPass() && !(await this.#isWritable()));
    if (!this.#mayPass()) return;
    await this.#resume();
    this.fault = null;
    this.emit('change', null);
  }

  /** Only a write shows a quota, or a disk that has turned read-only. */
  async #isWritable(): Promise<boolean> {
    if (!hasRoom(this.#dataFolder, ROOM_BYTES)) return false;
    const path = join(this.#dataFolder, 'engine.probe');
    return writeFile(path, Buffer.alloc(ROOM_BYTES), { flush: true })
      .finally(() => rm(path, { force: true }))
      .then(
        () => true,
        () => false,
      );
  }
}
