import type { FleetClient } from '../../api/client.ts';

const RESTART_MS = 1000;
/** For an engine that keeps failing to start, as on a full disk. */
const LONGEST_RESTART_MS = 30_000;

interface HoldOptions {
  onClient?: (client: FleetClient) => void;
  onRefusal?: (error: unknown) => void;
}

/**
 * Keeps an engine running, with a new one if it dies, until the function that this gives is called. If the first
 * does not start, that is thrown, unless `onRefusal` returns: then it goes on trying.
 */
export async function holdEngine(
  connect: () => Promise<FleetClient>,
  { onClient, onRefusal }: HoldOptions,
): Promise<() => void> {
  let held: FleetClient | undefined;
  let released = false;

  const holdLater = (waitMs: number): void => {
    const again = (): void => holdLater(Math.min(2 * waitMs, LONGEST_RESTART_MS));
    if (!released) setTimeout(() => released || void hold().catch(again), waitMs).unref();
  };
  const hold = async (): Promise<void> => {
    held = await connect();
    if (released) return held.close();
    held.onClose(() => holdLater(RESTART_MS));
    onClient?.(held);
  };

  await hold().catch((error: unknown) => {
    if (!onRefusal) throw error;
    onRefusal(error);
    holdLater(RESTART_MS);
  });
  return () => {
    released = true;
    held?.close();
  };
}
