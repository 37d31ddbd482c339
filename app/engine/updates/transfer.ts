import { BLOCK_SIZE } from '../../../firmware/protocol/constants.ts';
import type { Connection } from '../drivers/link.ts';
import { type BlockImage, HASH_DIGITS } from './block-image.ts';
import { planWrites, type Write } from './plan.ts';

/** Whole 64 KB chunks, and few enough that hashing them does not hold up the board's chat. */
const SEGMENT_BLOCKS = 64;
/** About two chunks of machine code, deflated, so that a third write makes chat wait no longer for the air. */
const MOST_BYTES_OF_THREE = 96 * 1024;

export interface TransferOptions {
  /** Gives a write that carries bytes its turn on the network. */
  inTurn: (write: () => Promise<unknown>) => Promise<void>;
  signal: AbortSignal;
  /** So many more bytes have turned out to need writing. */
  onPlanned: (bytes: number) => void;
  onWritten: (bytes: number, sentBytes: number) => void;
}

/** Makes the board's spare slot hold the image. After a break, running it again sends only what is missing. */
export async function transfer(link: Connection, image: BlockImage, options: TransferOptions): Promise<void> {
  const { inTurn, signal, onPlanned, onWritten } = options;
  /** With the bytes that each carries. One that fails stays here, and so ends the transfer. */
  const unanswered = new Map<Promise<void>, number>();
  try {
    for await (const write of plannedWrites(link, image, onPlanned)) {
      const attachment = write.from === 'attachment' ? await image.deflated(write) : undefined;
      const bytes = attachment?.length ?? 0;
      while (!mayTravelTogether([...unanswered.values(), bytes])) await Promise.race(unanswered.keys());
      const send = (): Promise<unknown> => {
        signal.throwIfAborted();
        return link.call('update.write', write, { attachment });
      };
      const answered: Promise<void> = (attachment ? inTurn(send) : send()).then(() => {
        unanswered.delete(answered);
        onWritten(write.length, bytes);
      });
      void Promise.allSettled([answered]);
      unanswered.set(answered, bytes);
    }
    await Promise.all(unanswered.keys());
  } finally {
    await Promise.allSettled(unanswered.keys());
  }
}

/** One write travels while another goes to flash. A third keeps a slow link busy behind small ones and copies. */
function mayTravelTogether(sizes: number[]): boolean {
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  return sizes.length <= 2 || (sizes.length === 3 && bytes <= MOST_BYTES_OF_THREE);
}

/** The first segment is on its way while the board hashes the rest. */
async function* plannedWrites(
  link: Connection,
  { hashes }: BlockImage,
  onPlanned: (bytes: number) => void,
): AsyncGenerator<Write> {
  const plan = async (first: number): Promise<Write[]> => {
    const wanted = hashes.slice(first, first + SEGMENT_BLOCKS);
    const spare = await readHashes(link, 'spare', first, wanted.length);
    const needed = wanted.findLastIndex((hash, block) => spare[block] !== hash) + 1;
    const writes = planWrites(
      wanted,
      spare,
      needed > 0 ? await readHashes(link, 'running', first, needed) : [],
    );
    onPlanned(writes.reduce((sum, { length }) => sum + length, 0));
    // Copies come last, when the next segment's bytes can travel while they are made.
    return writes
      .map((write) => ({ ...write, offset: write.offset + first * BLOCK_SIZE }))
      .sort((a, b) => Number(a.from === 'running') - Number(b.from === 'running'));
  };
  const head = await plan(0);
  const rest: Promise<Write[]>[] = [];
  for (let first = SEGMENT_BLOCKS; first < hashes.length; first += SEGMENT_BLOCKS) rest.push(plan(first));
  void Promise.allSettled(rest); // Awaited below, unless a write fails first.
  yield* head;
  for (const writes of rest) yield* await writes;
}

async function readHashes(
  link: Connection,
  slot: 'running' | 'spare',
  first: number,
  count: number,
): Promise<string[]> {
  const digits = Buffer.from(await link.fetch('update.hashes', { slot, first, count })).toString('hex');
  return Array.from({ length: count }, (_, block) =>
    digits.slice(block * HASH_DIGITS, (block + 1) * HASH_DIGITS),
  );
}
