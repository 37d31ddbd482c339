import { Notification } from 'electron';
import { EventEmitter } from 'node:events';
import type { FleetClient } from '../api/client.ts';
import type { Rollout } from '../api/rollouts.ts';
import { inBackground } from '../engine/background.ts';
import { wording } from './wording.ts';

/** Follows the engine's rollouts, and says how they end. */
export class RolloutWatch extends EventEmitter<{ change: [] }> {
  readonly #rollouts = new Map<number, Rollout>();

  /** Those that need an engine, now or when a queued board returns. */
  get unfinished(): Rollout[] {
    return [...this.#rollouts.values()].filter(({ working, state }) => working || state === 'running');
  }

  get isWorking(): boolean {
    return this.unfinished.some(({ working }) => working);
  }

  /** What is known outlasts a lost client, as the next engine carries on. */
  follow(client: FleetClient): void {
    client.on('rollouts.changed', (rollout) => this.#note(rollout));
    const listed = client
      .call('rollouts.list', {})
      .then((all) => all.forEach((rollout) => this.#note(rollout)));
    inBackground('Listing rollouts', listed);
  }

  #note(rollout: Rollout): void {
    const { id, state, reason } = rollout;
    const before = this.#rollouts.get(id)?.state ?? state;
    this.#rollouts.set(id, rollout);
    if (before !== state && (state === 'halted' || state === 'finished')) {
      const words = wording();
      new Notification({ title: words.ended(id, state), body: reason ?? words.counts(rollout) }).show();
    }
    this.emit('change');
  }
}
