import { powerSaveBlocker } from 'electron';
import type { FleetClient } from '../api/client.ts';

/** A board on trial goes back to its old image unless the app confirms the new one, so the computer must not sleep. */
export function stayAwakeDuringUpdates(client: FleetClient): void {
  const updating = new Set<string>();
  let blocker: number | undefined;

  const apply = (): void => {
    if (updating.size > 0) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  };

  client.on('fleet.changed', ({ boards }) => {
    for (const { id, update } of boards) updating[update ? 'add' : 'delete'](id);
    apply();
  });
  client.onClose(() => {
    updating.clear();
    apply();
  });
}
