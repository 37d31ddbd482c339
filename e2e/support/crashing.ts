import type { VirtualBoard } from '../../app/simulator/virtual-board.ts';
import { bundleWithMap } from '../../scripts/firmware-bundle.ts';

export const crashingScript = () => bundleWithMap('e2e/support/crashing-script.ts');

/** For a board that runs `crashingScript`. */
export async function crash(board: VirtualBoard): Promise<void> {
  const booted = board.nextBoot();
  board.pressBoot();
  await booted;
}
