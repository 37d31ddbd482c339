import { BLOCK_SIZE, MAX_CHUNK_BYTES } from '../../../firmware/protocol/constants.ts';
import type { BoardParams } from '../../../firmware/protocol/methods.ts';

export type Write = BoardParams<'update.write'>;

/**
 * From the hashes of each block: skips those that the spare slot holds, copies those that the running slot
 * holds, and sends the rest. No write crosses a 64 KB boundary, so that whole ones are erased in one go.
 */
export function planWrites(wanted: string[], spare: string[], running: string[]): Write[] {
  const writes: Write[] = [];
  wanted.forEach((hash, block) => {
    if (spare[block] === hash) return;
    const offset = block * BLOCK_SIZE;
    const from = running[block] === hash ? 'running' : 'attachment';
    const last = writes.at(-1);
    const continuesLast = last?.from === from && last.offset + last.length === offset;
    if (continuesLast && offset % MAX_CHUNK_BYTES !== 0) last.length += BLOCK_SIZE;
    else writes.push({ offset, length: BLOCK_SIZE, from });
  });
  return writes;
}
