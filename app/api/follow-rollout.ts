import type { FleetClient } from './client.ts';
import type { RolloutDetail } from './rollouts.ts';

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
  client.onClose(() => changed.resolve(null));
  try {
    for (;;) {
      const rollout = await client.call('rollouts.get', { id });
      onChange(rollout);
      if (!rollout.working) return rollout;
      await changed.promise;
      changed = Promise.withResolvers();
    }
  } finally {
    stopListening();
  }
}
