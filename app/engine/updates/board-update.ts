import { SLOT_SIZE } from '../../../firmware/protocol/image.ts';
import { isOutOfReach, toErrorData, type ErrorCode } from '../../api/errors.ts';
import { inBackground } from '../background.ts';
import type { Link } from '../drivers/link.ts';
import type { Member } from '../fleet/member.ts';
import type { Airtime } from './airtime.ts';
import type { BlockImage } from './block-image.ts';
import { advance, nextRequest, type TargetEvent } from './machine.ts';
import type { FreeHeap, Target } from './target.ts';
import { transfer } from './transfer.ts';

/** After a board has refused or been asked to restart. */
const ASK_AGAIN_MS = 1000;

/** The board is about to restart, or another computer is updating it. */
const BUSY_ERRORS: ErrorCode[] = ['busy', 'conflict'];

export interface UpdateHost {
  airtime: Airtime;
  /** Null if the library lacks it, which leaves the copy in the board's spare slot. */
  image(sha256: string): Promise<BlockImage | null>;
  onChange(update: BoardUpdate, before: Target): void;
  /** Resolves once all changes so far are on the disk. */
  save(): Promise<void>;
  wake(): void;
}

export interface Progress {
  doneBytes: number;
  totalBytes: number;
  startedAt: number;
}

/** Carries out for one board what its state machine calls for, one job at a time. */
export class BoardUpdate {
  target: Target;
  /** Null until the comparison has found something to write. */
  progress: Progress | null = null;
  readonly #host: UpdateHost;
  #job: AbortController | undefined;
  #restUntil = 0;

  constructor(target: Target, host: UpdateHost) {
    this.target = target;
    this.#host = host;
  }

  get isBusy(): boolean {
    return this.#job !== undefined;
  }

  get isResting(): boolean {
    return performance.now() < this.#restUntil;
  }

  apply(event: TargetEvent): void {
    const before = this.target;
    const after = advance(before, event);
    if (after === before) return;
    this.target = after.step === before.step ? after : { ...after, at: Date.now() };
    this.#host.onChange(this, before);
  }

  /** Judges the board by what its link says, and asks of it what is due. */
  look(link: Link): void {
    if (this.#job) return;
    // A board that is first seen with its image confirmed takes two steps.
    for (let last: Target | undefined; last !== this.target;) {
      last = this.target;
      this.apply({ type: 'seen', status: link.status });
    }
    const request = nextRequest(this.target, link.status.onTrial, Date.now() - (link.bootedAt ?? Date.now()));
    if (request && !this.isResting) this.#run(() => this.#ask(link, request).catch(() => this.#rest()));
  }

  send(member: Member, link: Link, rank: number): void {
    this.progress = null;
    this.#run((signal) =>
      member
        .queue(() => this.#send(link, rank, signal))
        .catch((error: unknown) => this.#explain(error, signal)),
    );
  }

  /** Has no effect once the board has been told to start the image. */
  stopSending(): void {
    if (this.target.step === 'sending') this.#job?.abort();
  }

  #run(job: (signal: AbortSignal) => Promise<void>): void {
    this.#job = new AbortController();
    const done = job(this.#job.signal).finally(() => {
      this.#job = undefined;
      this.#host.wake();
    });
    inBackground('Updating a board', done);
  }

  async #send(link: Link, rank: number, signal: AbortSignal): Promise<void> {
    const { sha256, version } = this.target.to;
    const image = await this.#host.image(sha256);
    signal.throwIfAborted();
    const heap = await readHeap(link);
    await link.call('update.begin', { size: image?.size ?? SLOT_SIZE, sha256 });
    if (image) await this.#transfer(link, image, rank, signal);
    signal.throwIfAborted();

    const { bootId, storage } = link.status;
    this.apply({ type: 'finishing', before: { bootId, heap, storageReady: storage === 'ready' } });
    await this.#host.save();
    try {
      await link.call('update.finish', {});
      this.apply({ type: 'activated' });
    } catch (error) {
      if (image || toErrorData(error).code !== 'invalid') throw error;
      this.apply({ type: 'refused', reason: `Neither the board nor the library holds ${version} any more.` });
    }
  }

  #transfer(link: Link, image: BlockImage, rank: number, signal: AbortSignal): Promise<void> {
    const progress = { doneBytes: 0, totalBytes: 0, startedAt: Date.now() };
    return transfer(link, image, {
      signal,
      inTurn: (write) => this.#host.airtime.send(rank, write),
      onPlanned: (bytes) => {
        progress.totalBytes += bytes;
        if (progress.totalBytes > 0) this.progress = progress;
      },
      onWritten: (bytes, sentBytes) => {
        progress.doneBytes += bytes;
        this.apply({ type: 'sent', bytes: sentBytes });
      },
    });
  }

  #explain(error: unknown, signal: AbortSignal): void {
    const { code, message } = toErrorData(error);
    if (signal.aborted) return this.apply({ type: 'put-off' });
    if (isOutOfReach(code)) return this.apply({ type: 'link-broke' });
    if (!BUSY_ERRORS.includes(code)) return this.apply({ type: 'refused', reason: message });
    this.#rest();
    this.apply({ type: 'put-off' });
  }

  async #ask(link: Link, request: 'heap' | 'confirm' | 'reject'): Promise<void> {
    const { sha256 } = this.target.to;
    if (request === 'heap') return this.apply({ type: 'heap', free: await readHeap(link) });
    if (request === 'confirm') {
      return this.apply({ type: 'seen', status: await link.call('update.confirm', { sha256 }) });
    }
    await link.call('update.reject', { sha256 });
    this.#rest();
  }

  #rest(): void {
    this.#restUntil = performance.now() + ASK_AGAIN_MS;
  }
}

async function readHeap(link: Link): Promise<FreeHeap> {
  const { internalFree, psramFree } = await link.call('heap', {});
  return { internalFree, psramFree };
}
