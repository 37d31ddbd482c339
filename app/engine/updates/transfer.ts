import { BLOCK_SIZE } from '../../../firmware/protocol/constants.ts';
import type { Connection } from '../drivers/link.ts';
import { type BlockImage, HASH_DIGITS } from './block-image.ts';
import { planWrites, type Write } from './plan.ts';

/** Whole 64 KB chunks, and few enough that hashing them does not hold up the board's chat. */
const SEGMENT_BLOCKS = 64;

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
  const writes = plannedWrites(link, image, onPlanned);
  const work = async (): Promise<void> => {
    for await (const write of writes) {
      const attachment = write.from === 'attachment' ? await image.deflated(write) : undefined;
      const send = (): Promise<unknown> => {
        signal.throwIfAborted();
        return link.call('update.write', write, { attachment });
      };
      await (attachment ? inTurn(send) : send());
      onWritten(write.length, attachment?.length ?? 0);
    }
  };
  // Two at a time, so that one travels while the other goes to flash.
  for (const outcome of await Promise.allSettled([work(), work()])) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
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
    return writes.map((write) => ({ ...write, offset: write.offset + first * BLOCK_SIZE }));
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
