import { compileFunction } from 'node:vm';
import type { Firmware } from '../../../firmware/core/host.ts';
import { CRASH_ON_BOOT_MESSAGE, hasBootFault } from '../virtual-image.ts';
import { type Engine, SCRIPT_HEAP_BYTES } from './engine.ts';

/** Node's heap is shared by all boards, so a light board has no figure of its own to give. */
const NOMINAL_FREE = SCRIPT_HEAP_BYTES * 0.75;

/**
 * Compiles a script from this computer once, for any number of boards and boots.
 *
 * Node is no sandbox and an image can come from the network, so the bundle in a slot is never evaluated:
 * it is only searched for the mark of a fault.
 */
export function lightEngines(trustedScript: string): (slotBundle: Buffer) => Engine {
  const load = compileFunction(`${trustedScript}\n;return firmware;`, [], { filename: 'bundle.js' });
  return (slotBundle) => ({
    start(host, entry) {
      if (hasBootFault(slotBundle)) throw new Error(CRASH_ON_BOOT_MESSAGE);
      return (load as () => Firmware)()[entry](host);
    },
    heap: () => ({ free: NOMINAL_FREE, lowest: NOMINAL_FREE, largest: NOMINAL_FREE }),
  });
}
