import type { FleetClient } from '../../api/client.ts';

const RESTART_MS = 1000;

/** Keeps an engine running, with a new one if it dies, until the function that this gives is called. */
export async function holdEngine(
  connect: () => Promise<FleetClient>,
  onClient: (client: FleetClient) => void = () => undefined,
): Promise<() => void> {
  let held: FleetClient;
  let released = false;

  const holdLater = (): void => {
    if (!released) setTimeout(() => released || void hold().catch(holdLater), RESTART_MS).unref();
  };
  const hold = async (): Promise<void> => {
    held = await connect();
    if (released) return held.close();
    held.onClose(holdLater);
    onClient(held);
  };

  await hold();
  return () => {
    released = true;
    held.close();
  };
}
