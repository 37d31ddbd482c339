import { startVirtualFleet } from './fleet.ts';
import type { BoardOptions } from './options.ts';
import type { VirtualBoard } from './virtual-board.ts';

export type SingleBoard = VirtualBoard & { close(): Promise<void> };

/** A fleet of one, which is not advertised unless asked, so that tests do not see each other. */
export async function startVirtualBoard(options: BoardOptions = {}): Promise<SingleBoard> {
  const fleet = await startVirtualFleet({ mdns: false, ...options, count: 1 });
  const [board] = fleet.boards as [VirtualBoard];
  // Lets the firmware handle the events of its boot.
  await board.advance(0);
  return Object.assign(board, { close: () => fleet.close() });
}
