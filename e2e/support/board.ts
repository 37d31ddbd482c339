import { expect, onTestFinished } from 'vitest';
import { type SingleBoard, startVirtualBoard } from '../../app/simulator/board.ts';
import type { BoardOptions } from '../../app/simulator/options.ts';

export type { BoardOptions };
export type TestBoard = SingleBoard;

/** Starts a pairable board that is closed when the test ends. */
export async function startBoard(options: BoardOptions = {}): Promise<TestBoard> {
  const board = await startVirtualBoard({ pairable: true, ...options });
  onTestFinished(async () => {
    await board.close();
    // A board only logs these, and the firmware is to leave none.
    if (!options.bundle) expect(board.counters.unhandledRejections, 'unhandled rejections').toBe(0);
  });
  return board;
}
