import { textOf } from './console-text.ts';
import type { BoardConsole } from './console.ts';
import { noConsole } from './port-errors.ts';

export interface Firmware {
  kind: 'managed' | 'stock';
  /** Stock's builds differ in many ways and report no version, so a driver goes by these. */
  commands: Set<string>;
}

export async function identifyFirmware(console: BoardConsole, waitMs?: number): Promise<Firmware> {
  await console.wake(waitMs);
  const commands = new Set(textOf(await console.run('help')).match(/^\w+/gm));
  if (commands.has('pairing_revoke')) return { kind: 'managed', commands };
  if (commands.has('heap_info') && commands.has('config_show')) return { kind: 'stock', commands };
  throw noConsole(console.port);
}
