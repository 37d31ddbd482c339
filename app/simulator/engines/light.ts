import { AsyncLocalStorage } from 'node:async_hooks';
import { compileFunction } from 'node:vm';
import type { Firmware } from '../../../firmware/core/host.ts';
import { CRASH_ON_BOOT_MESSAGE, hasBootFault } from '../virtual-image.ts';
import { type Engine, type OnRejection, SCRIPT_HEAP_BYTES } from './engine.ts';

/** Node's heap is shared by all boards, so a light board has no figure of its own to give. */
const NOMINAL_FREE = SCRIPT_HEAP_BYTES * 0.75;

/** Node reports rejections to the process as a whole, but in the context of the board that made them. */
const runningBoard = new AsyncLocalStorage<OnRejection>();

function routeRejection(reason: unknown): void {
  const onRejection = runningBoard.getStore();
  // No board's, so it ends the process, as it would without this listener.
  if (!onRejection) throw reason;
  onRejection(reason);
}

/**
 * Compiles a script from this computer once, for any number of boards and boots.
 *
 * Node is no sandbox and an image can come from the network, so the bundle in a slot is never evaluated:
 * it is only searched for the mark of a fault.
 */
export function lightEngines(trustedScript: string): (slotBundle: Buffer) => Engine {
  const load = compileFunction(`${trustedScript}\n;return firmware;`, [], { filename: 'bundle.js' });
  process.off('unhandledRejection', routeRejection).on('unhandledRejection', routeRejection);
  return (slotBundle) => ({
    start(host, entry, onRejection) {
      if (hasBootFault(slotBundle)) throw new Error(CRASH_ON_BOOT_MESSAGE);
      const handler = runningBoard.run(onRejection, () => (load as () => Firmware)()[entry](host));
      return (event, bytes) => runningBoard.run(onRejection, handler, event, bytes);
    },
    heap: () => ({ free: NOMINAL_FREE, lowest: NOMINAL_FREE, largest: NOMINAL_FREE }),
  });
}
