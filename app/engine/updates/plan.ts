import { BLOCK_SIZE, MAX_CHUNK_BYTES } from '../../../firmware/protocol/constants.ts';
import type { BoardParams } from '../../../firmware/protocol/methods.ts';

export type Write = BoardParams<'update.write'>;

const CHUNK_BLOCKS = MAX_CHUNK_BYTES / BLOCK_SIZE;
/** Erasing and writing all of 64 KB takes as long as doing so for this many blocks, one by one. */
const WORTH_A_WHOLE_CHUNK = 8;

/**
 * From the hashes of each block: skips those that the spare slot holds, copies those that the running slot
 * holds, and sends the rest. A 64 KB chunk that mostly has to be sent anyway is sent whole, and erased in one go.
 */
export function planWrites(wanted: string[], spare: string[], running: string[]): Write[] {
  const sources = wanted.map((hash, block) => {
    if (spare[block] === hash) return null;
    return running[block] === hash ? 'running' : 'attachment';
  });
  const writes: Write[] = [];
  for (let first = 0; first < sources.length; first += CHUNK_BLOCKS) {
    const chunk = sources.slice(first, first + CHUNK_BLOCKS);
    const sent = chunk.filter((from) => from === 'attachment').length;
    if (chunk.length === CHUNK_BLOCKS && sent > WORTH_A_WHOLE_CHUNK) chunk.fill('attachment');
    chunk.forEach((from, index) => {
      const last = writes.at(-1);
      if (from === null) return;
      if (last && chunk[index - 1] === from) last.length += BLOCK_SIZE;
      else writes.push({ offset: (first + index) * BLOCK_SIZE, length: BLOCK_SIZE, from });
    });
  }
  return writes;
}
