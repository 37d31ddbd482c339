import type { TurnEvent } from '../../../firmware/protocol/records.ts';
import type { Turn } from '../../api/chat-records.ts';
import { inBackground } from '../background.ts';
import { Batch } from '../batch.ts';
import type { Link } from '../drivers/link.ts';
import type { Services } from '../feature.ts';
import { oneAtATime } from '../one-at-a-time.ts';
import { applyEvent, excessOf, type TurnProgress } from './turn.ts';

const PUBLISH_MS = 50;

interface RunningTurn {
  boardId: string;
  progress: TurnProgress;
  ended: PromiseWithResolvers<Turn>;
  save: () => Promise<void>;
}

/** Follows this computer's turns to their end, across lost links and restarts of the app. */
export class RunningTurns {
  readonly #store: Services['store'];
  readonly #storage: Services['storage'];
  readonly #fleet: Services['fleet'];
  readonly #turns = new Map<string, RunningTurn>();
  readonly #published: Batch<RunningTurn>;

  constructor({ store, storage, fleet, clients }: Services) {
    this.#fleet = fleet;
    this.#storage = storage;
    this.#store = store;
    this.#published = new Batch('Publishing turns', PUBLISH_MS, (changed) => {
      for (const { boardId, progress } of new Set(changed))
        clients.tell('chat.turn', { boardId, turn: progress.turn });
    });
  }

  /** Resolves once the turn has ended and is stored. */
  follow(boardId: string, turn: Turn): Promise<Turn> {
    const running: RunningTurn = {
      boardId,
      progress: { turn, settled: turn.reply.length, heard: 0 },
      save: oneAtATime(() => this.#store.chat.save(boardId, running.progress.turn)),
      ended: Promise.withResolvers<Turn>(),
    };
    this.#turns.set(turn.id, running);
    this.#published.add(running);
    return running.ended.promise;
  }

  current(turnId: string): Turn | undefined {
    return this.#turns.get(turnId)?.progress.turn;
  }

  listen(boardId: string, link: Link): void {
    link.events.on('chat.event', ({ turnId, event }) => this.apply(boardId, turnId, event));
    for (const [turnId, running] of this.#turns) {
      if (running.boardId === boardId)
        inBackground('Asking after a turn', this.#askAfter(boardId, turnId, link));
    }
  }

  fail(boardId: string, turnId: string, message: string): void {
    this.apply(boardId, turnId, { type: 'failed', message, usage: { input: 0, output: 0 } });
  }

  apply(boardId: string, turnId: string, event: TurnEvent): void {
    const running = this.#turns.get(turnId);
    if (running?.boardId !== boardId) return;
    const progress = applyEvent(running.progress, event);
    const excess = event.type === 'failed' ? null : excessOf(progress);
    if (excess) {
      this.#fleet.blame(this.#fleet.get(boardId), excess);
      return this.fail(boardId, turnId, `The board is misbehaving. ${excess}`);
    }
    running.progress = progress;
    this.#published.add(running);
    if (event.type === 'text' || event.type === 'retry') return;
    const { turn } = running.progress;
    const saved = running.save();
    // Whoever waits for the reply gets it even if the disk is full.
    const saveAgain = (): Promise<void> => this.#storage.persist(running.save);
    inBackground('Storing a turn', saved.catch(saveAgain));
    if (turn.state === 'running') return;
    this.#turns.delete(turnId);
    void Promise.allSettled([saved, this.#published.flush()]).then(() => running.ended.resolve(turn));
  }

  async #askAfter(boardId: string, turnId: string, link: Link): Promise<void> {
    if (!link.capabilities.includes('chat'))
      return this.fail(boardId, turnId, 'The board restarted without its agent.');
    const outcome = await link.call('chat.outcome', { turnId });
    if ('usage' in outcome) this.apply(boardId, turnId, outcome);
    else if (outcome.type === 'unknown') {
      this.fail(boardId, turnId, 'The link was lost, and the board no longer knows of this message.');
    }
  }
}
