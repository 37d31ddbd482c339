import type { FleetClient } from './client.ts';
import type { RolloutDetail } from './rollouts.ts';

/** An engine that has died sends no event, and fails the next call. */
const ASK_ANYWAY_MS = 1000;
/** A large rollout changes all the time, and is long to describe. */
const REST_MS_PER_BOARD = 0.5;

/** Reports each change of a rollout until it has stopped working, and gives it as it then stands. */
export async function followRollout(
  client: FleetClient,
  id: number,
  onChange: (rollout: RolloutDetail) => void = () => undefined,
): Promise<RolloutDetail> {
  let changed = Promise.withResolvers<null>();
  const stopListening = client.on('rollouts.changed', (rollout) => {
    if (rollout.id === id) changed.resolve(null);
  });
  const asking = setInterval(() => changed.resolve(null), ASK_ANYWAY_MS);
  try {
    for (;;) {
      const rollout = await client.call('rollouts.get', { id });
      onChange(rollout);
      if (!rollout.working) return rollout;
      await Promise.all([
        changed.promise,
        new Promise((rested) => setTimeout(rested, rollout.total * REST_MS_PER_BOARD)),
      ]);
      changed = Promise.withResolvers();
    }
  } finally {
    clearInterval(asking);
    stopListening();
  }
}
