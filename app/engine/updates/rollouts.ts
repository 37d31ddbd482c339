import { EventEmitter, once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { FleetError } from '../../api/errors.ts';
import type { UpdateProgress } from '../../api/records.ts';
import type { Rollout, RolloutDetail } from '../../api/rollouts.ts';
import { inBackground } from '../background.ts';
import type { Services } from '../feature.ts';
import { Airtime } from './airtime.ts';
import { describeOver, describeRollout, summaryOf } from './describe.ts';
import type { Library } from './library.ts';
import type { RolloutRecord, StoredRollout } from './queries.ts';
import { RolloutRun, type RunContext } from './rollout-run.ts';
import { StayAwake } from './stay-awake.ts';
import { isUnderWay, type Target } from './target.ts';

const TICK_MS = 250;
/** Events that come this close together share a round. */
const GATHER_MS = 10;
/** Rounds this far apart mean that the computer slept. */
const SLEPT_MS = 5000;
/** A new engine has linked to the boards that are there by then. */
const FIRST_LINKS_MS = 5000;

/** The rollouts that still have work to do. They move in rounds: on a timer, and whenever something has happened. */
export class Rollouts {
  readonly #services: Services;
  readonly #context: RunContext;
  /** Oldest first. */
  readonly #runs = new Map<number, RolloutRun>();
  readonly #owners = new Map<string, number>();
  readonly #published = new Map<number, RolloutDetail>();
  readonly #rounds = new EventEmitter<{ done: [] }>().setMaxListeners(0);
  #shown = new Map<string, UpdateProgress>();
  #timer: NodeJS.Timeout | undefined;
  #isWoken = false;
  #lastRoundAt = performance.now();
  #hasLeapt = false;
  readonly #awake = new StayAwake();

  constructor(services: Services, library: Library) {
    this.#services = services;
    this.#context = { ...services, library, airtime: new Airtime(), wake: () => this.#wake() };
    services.time.on('leap', () => (this.#hasLeapt = this.#runs.size > 0));
    services.fleet.on('link', () => this.#wake());
    services.fleet.on('erasing', ({ id }) => {
      for (const run of this.#runs.values()) run.dropErased(id);
      this.round();
    });
    // A board that is reset has to be dropped while its rows are still under its own id.
    services.fleet.on('merging', () => this.round());
  }

  /** Call it once the fleet has its boards. */
  async recover(): Promise<void> {
    for (const stored of await this.#services.store.updates.open()) this.#add(stored).recover(FIRST_LINKS_MS);
    this.round();
  }

  async start(record: Omit<RolloutRecord, 'id'>, targets: Target[]): Promise<RolloutRun> {
    const id = await this.#services.store.updates.create(record, targets);
    const run = this.#add({ record: { ...record, id }, targets });
    this.round();
    return run;
  }

  /** One that is over is read from the store, and is only for looking at. */
  async get(id: number): Promise<RolloutRun> {
    // Between a board's last step and the next round, the rollout's state lags behind.
    if (this.#isWoken) this.round();
    const run = this.#runs.get(id);
    if (run) return run;
    const stored = await this.#services.store.updates.get(id);
    if (!stored) throw new FleetError('not-found', `There is no rollout ${id}.`);
    return new RolloutRun(stored, this.#context);
  }

  async latest(): Promise<Rollout[]> {
    const { store, fleet } = this.#services;
    const over = (await store.updates.latest()).filter(({ record }) => !this.#runs.has(record.id));
    const open = [...this.#runs.values()].map((run) => summaryOf(describeRollout(run, fleet)));
    return [...open, ...over.map(describeOver)].sort((a, b) => b.id - a.id);
  }

  async whenIdle(): Promise<void> {
    while ([...this.#published.values()].some(({ working }) => working)) await once(this.#rounds, 'done');
  }

  async stop(): Promise<void> {
    clearTimeout(this.#timer);
    this.#awake.set(false);
    await Promise.all([...this.#runs.values()].map((run) => run.save()));
  }

  round(): void {
    const { fleet, time } = this.#services;
    if (fleet.stopping.aborted) return;
    time.check();
    const gapMs = performance.now() - this.#lastRoundAt;
    const slept = this.#hasLeapt || gapMs > SLEPT_MS;
    this.#hasLeapt = false;
    this.#lastRoundAt = performance.now();
    // With no board at all in reach, it is this computer's network that may be down.
    const linked = fleet.all().filter((member) => member.record.sealedCredential);
    const isCutOff = linked.length > 1 && !linked.some((member) => member.liveLink);
    const taken = new Set<string>();

    for (const run of this.#runs.values()) {
      run.advance({
        elapsedMs: slept ? 0 : gapMs,
        appWasAway: slept || isCutOff,
        isTaken: (boardId) => taken.has(boardId),
        ownerOf: (boardId) => this.#owners.get(boardId),
      });
      for (const target of run.targets) if (isUnderWay(target)) taken.add(target.boardId);
      inBackground('Saving a rollout', run.save());
    }
    this.#publish();
    clearTimeout(this.#timer);
    this.#isWoken = false;
    if (this.#runs.size > 0) this.#timer = setTimeout(() => this.round(), TICK_MS);
    this.#rounds.emit('done');
  }

  #add(stored: StoredRollout): RolloutRun {
    const run = new RolloutRun(stored, this.#context);
    if (this.#runs.size === 0) this.#lastRoundAt = performance.now();
    this.#runs.set(run.record.id, run);
    for (const { boardId, step } of stored.targets)
      if (step !== 'failed') this.#owners.set(boardId, run.record.id);
    return run;
  }

  #wake(): void {
    if (this.#isWoken || this.#runs.size === 0 || this.#services.fleet.stopping.aborted) return;
    this.#isWoken = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.round(), GATHER_MS);
  }

  #publish(): void {
    const { fleet, clients } = this.#services;
    const shown = new Map<string, UpdateProgress>();
    for (const [id, run] of this.#runs) {
      const detail = describeRollout(run, fleet);
      for (const { id: boardId, toVersion, phase, doneBytes, totalBytes } of detail.boards) {
        // A new engine waits a moment for each queued board, which is no update of one that is off.
        const isOnlyExpected = phase === 'waiting' && !fleet.find(boardId)?.liveLink;
        if (phase && !isOnlyExpected && !shown.has(boardId))
          shown.set(boardId, { version: toVersion, phase, doneBytes, totalBytes });
      }
      if (!isDeepStrictEqual(detail, this.#published.get(id)))
        clients.tell('rollouts.changed', summaryOf(detail));
      this.#published.set(id, detail);
      if (!run.isOpen && run.isSaved) for (const map of [this.#runs, this.#published]) map.delete(id);
    }
    for (const boardId of new Set([...this.#shown.keys(), ...shown.keys()])) {
      const [member, update = null] = [fleet.find(boardId), shown.get(boardId)];
      if (!member || isDeepStrictEqual(member.update, update)) continue;
      member.update = update;
      fleet.changed(member);
    }
    this.#shown = shown;
    // A virtual board sleeps when the computer does.
    this.#awake.set([...shown.keys()].some((boardId) => fleet.find(boardId)?.record.virtual === false));
  }
}
