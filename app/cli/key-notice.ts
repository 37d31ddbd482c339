import type { FleetClient } from '../api/client.ts';
import { note } from './output.ts';

/** For the commands that store a board's credential. The window has a banner for the same. */
export async function noteKeyInFile(client: FleetClient): Promise<void> {
  const { secretStore, dataFolder } = await client.call('app.info', {});
  if (secretStore !== 'file') return;
  note(
    `With no keychain, the key to the boards' credentials is in a file that only you can read, in ${dataFolder}.`,
  );
}
