import type { FleetClient } from '../../api/client.ts';

const RESTART_MS = 1000;
/** For an engine that keeps failing to start, as on a full disk. */
const LONGEST_RESTART_MS = 30_000;

/** Keeps an engine running, with a new one if it dies, until the function that this gives is called. */
export async function holdEngine(
  connect: () => Promise<FleetClient>,
  onClient: (client: FleetClient) => void = () => undefined,
): Promise<() => void> {
  let held: FleetClient;
  let released = false;

  const holdLater = (waitMs: number): void => {
    const again = (): void => holdLater(Math.min(2 * waitMs, LONGEST_RESTART_MS));
    if (!released) setTimeout(() => released || void hold().catch(again), waitMs).unref();
  };
  const hold = async (): Promise<void> => {
    held = await connect();
    if (released) return held.close();
    held.onClose(() => holdLater(RESTART_MS));
    onClient(held);
  };

  await hold();
  return () => {
    released = true;
    held.close();
  };
}
