import { DEFAULT_WATCH_SECONDS, type RolloutState } from '../../api/rollouts.ts';
import type { Link } from '../drivers/link.ts';
import type { Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import type { Airtime } from './airtime.ts';
import { BlockImage } from './block-image.ts';
import { BoardUpdate, type UpdateHost } from './board-update.ts';
import type { Library } from './library.ts';
import type { RolloutRecord, StoredRollout } from './queries.ts';
import { hasFailed, isUnderWay, OPEN_STEPS, type Target } from './target.ts';
import { countProven, isWithin, nextWave, type Standing } from './waves.ts';

/** How long a board that drops out of its update is expected back, before it counts as queued. */
const EXPECTED_BACK_MS = 15_000;

export interface RunContext extends Pick<Services, 'store' | 'storage' | 'fleet'> {
  library: Library;
  airtime: Airtime;
  wake: () => void;
}

/** What the other rollouts, and the computer, mean for one round. */
export interface Round {
  /** Awake time since the last round. */
  elapsedMs: number;
  appWasAway: boolean;
  /** An earlier rollout has yet to finish with the board. */
  isTaken: (boardId: string) => boolean;
  /** The latest rollout that the board is in. */
  ownerOf: (boardId: string) => number | undefined;
}

/** One rollout: lets its boards in wave by wave, and halts when one fails. */
export class RolloutRun {
  readonly record: RolloutRecord;
  readonly boards: BoardUpdate[];
  readonly #context: RunContext;
  readonly #unsaved = new Set<BoardUpdate>();
  readonly #expectedUntil = new Map<BoardUpdate, number>();
  readonly #images = new Map<string, Promise<BlockImage | null>>();
  #wave = { boards: new Set<BoardUpdate>(), number: 0, watchMs: 0 };
  /** Null after a write has failed. */
  #savedState: RolloutState | null;
  #writes = 0;
  #saved: Promise<void> = Promise.resolve();

  constructor({ record, targets }: StoredRollout, context: RunContext) {
    this.record = record;
    this.#savedState = record.state;
    this.#context = context;
    const host: UpdateHost = {
      ...context,
      image: (sha256) => this.#image(sha256),
      onChange: (board, before) => this.#onChange(board, before),
      save: () => context.storage.persist(() => this.save()),
    };
    this.boards = targets.map((target) => new BoardUpdate(target, host));
  }

  get targets(): Target[] {
    return this.boards.map((board) => board.target);
  }

  get isOpen(): boolean {
    return this.boards.some(({ target }) => OPEN_STEPS.some((step) => step === target.step));
  }

  get isSaved(): boolean {
    return this.#writes === 0 && this.#savedState !== null;
  }

  get mayStartBoards(): boolean {
    return this.record.state === 'running' && isWithin(this.record.hours, new Date());
  }

  /** Once a board has come back from the image, no wave goes unwatched by default. */
  get watchSeconds(): number | null {
    const isSuspect = this.boards.some(({ target }) => target.step === 'rolled-back');
    return this.record.watchSeconds ?? (isSuspect ? DEFAULT_WATCH_SECONDS : null);
  }

  get standing(): Standing {
    const { watchSeconds } = this;
    const waiting = this.boards.filter(({ target }) => target.step === 'waiting');
    const ready = waiting.filter((board) => this.#readyLink(board)).length;
    return { proven: countProven(this.targets, watchSeconds), ready, waiting: waiting.length, watchSeconds };
  }

  /** Whether a waiting board's turn will come without anything else having to happen first. */
  isDue(board: BoardUpdate): boolean {
    const isExpected = performance.now() < (this.#expectedUntil.get(board) ?? 0);
    return this.mayStartBoards && (isExpected || this.#readyLink(board) !== undefined);
  }

  /** Picks up where an engine that has since stopped left off. Its links take a moment to come up. */
  recover(linkWithinMs: number): void {
    for (const board of this.boards) {
      this.#expectedUntil.set(board, performance.now() + linkWithinMs);
      board.apply({ type: 'put-off' });
      board.apply({ type: 'app-away' });
    }
  }

  /** A later engine would not know of a board whose rows are erased, and would wait for nothing. */
  dropErased(boardId: string): void {
    const board = this.boards.find(({ target }) => target.boardId === boardId);
    if (board?.target.step === 'waiting' || board?.target.step === 'missing')
      board.apply({ type: 'dropped', reason: "The board's data was erased." });
  }

  setState(state: RolloutState, reason: string | null = null): void {
    Object.assign(this.record, { state, reason });
  }

  advance(round: Round): void {
    for (const board of this.boards) this.#observe(board, round);
    if (!this.mayStartBoards) for (const board of this.boards) board.stopSending();
    else if (!this.boards.some(({ target }) => round.isTaken(target.boardId))) this.#admit();

    const isOver = this.boards.every(({ target }) => target.step !== 'waiting' && !isUnderWay(target));
    if (this.record.state === 'cancelled') return;
    if (isOver) this.setState('finished');
    // A board that was missing has come back, and has to be dealt with after all.
    else if (this.record.state === 'finished') this.setState('running');
  }

  save(): Promise<void> {
    if (this.#unsaved.size > 0 || this.#savedState !== this.record.state) {
      const changed = [...this.#unsaved];
      this.#unsaved.clear();
      this.#savedState = this.record.state;
      this.#writes++;
      this.#saved = this.#context.store.updates.save(
        this.record,
        changed.map((board) => board.target),
      );
      void this.#saved
        .catch(() => {
          changed.forEach((board) => this.#unsaved.add(board));
          this.#savedState = null;
        })
        .finally(() => this.#writes--);
    }
    return this.#saved;
  }

  #observe(board: BoardUpdate, round: Round): void {
    const { boardId } = board.target;
    const member = this.#memberOf(board);
    const link = member?.liveLink;
    if (round.appWasAway) board.apply({ type: 'app-away' });
    board.apply({ type: 'time', ms: round.elapsedMs, inReach: link !== undefined });

    const owner = round.ownerOf(boardId) ?? this.record.id;
    const isOurs = owner === this.record.id && !round.isTaken(boardId);
    if (link && (isOurs || isUnderWay(board.target))) board.look(link);

    const { step } = board.target;
    const drop = (reason: string): void => board.apply({ type: 'dropped', reason });
    if (!member && (step === 'waiting' || step === 'missing' || isUnderWay(board.target)))
      drop('The board was forgotten.');
    else if (step === 'waiting' && this.record.state === 'cancelled') drop('The rollout was cancelled.');
    else if (step === 'waiting' && owner > this.record.id) drop(`Rollout ${owner} took the board over.`);
    else if (step === 'missing' && owner > this.record.id)
      board.apply({ type: 'refused', reason: board.target.reason ?? '' });
  }

  /** A board that dropped out of the present wave may rejoin it. Any other waits for the wave to end. */
  #admit(): void {
    const ready = this.boards.filter((board) => board.target.step === 'waiting' && this.#readyLink(board));
    if (ready.length === 0) return;
    if (!this.boards.some(({ target }) => isUnderWay(target))) {
      const { size, watchMs } = nextWave(this.standing);
      const last = this.targets.reduce(
        (most, { step, wave }) => Math.max(most, step === 'waiting' ? 0 : (wave ?? 0)),
        0,
      );
      this.#wave = { boards: new Set(ready.slice(0, size)), number: last + 1, watchMs };
    }
    const { boards, number, watchMs } = this.#wave;
    ready.forEach((board, rank) => {
      const [member, link] = [this.#memberOf(board), this.#readyLink(board)];
      if (!member || !link || !boards.has(board) || board.isBusy || board.isResting) return;
      const from = { sha256: link.status.imageSha256, version: link.status.version };
      board.apply({ type: 'admitted', wave: number, watchMs, from });
      board.send(member, link, rank);
    });
  }

  #onChange(board: BoardUpdate, before: Target): void {
    const { target } = board;
    // The rest can be lost in a crash: a watch then starts over.
    if (target.step === before.step) return;
    this.#unsaved.add(board);
    this.#context.wake();
    if (target.step === 'waiting') this.#expectedUntil.set(board, performance.now() + EXPECTED_BACK_MS);
    const isBad = (which: Target): boolean => hasFailed(which) || which.step === 'rejecting';
    if (isBad(target) && !isBad(before) && ['running', 'paused'].includes(this.record.state)) {
      this.setState(
        'halted',
        `${this.#memberOf(board)?.record.name ?? target.boardId}: ${target.reason ?? ''}`,
      );
    }
  }

  /** A board takes no update during a trial, which may be another computer's. */
  #readyLink(board: BoardUpdate): Link | undefined {
    const link = this.#memberOf(board)?.liveLink;
    return link?.capabilities.includes('update') && !link.status.onTrial ? link : undefined;
  }

  #memberOf({ target }: BoardUpdate): Member | undefined {
    const member = this.#context.fleet.find(target.boardId);
    return member?.adopted ? member : undefined;
  }

  #image(sha256: string): Promise<BlockImage | null> {
    const { library } = this.#context;
    const load = async (): Promise<BlockImage | null> =>
      (await library.find(sha256)) ? new BlockImage((await library.load(sha256)).bytes) : null;
    const image = this.#images.get(sha256) ?? load();
    this.#images.set(sha256, image);
    image.catch(() => this.#images.delete(sha256));
    return image;
  }
}
