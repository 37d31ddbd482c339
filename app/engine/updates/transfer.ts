import type { Connection } from '../drivers/link.ts';
import { type BlockImage, HASH_DIGITS } from './block-image.ts';
import { planWrites } from './plan.ts';

/** Few enough that hashing them does not hold up the board's heartbeat or its chat. */
const HASHES_PER_CALL = 64;

export interface TransferOptions {
  /** Gives a write that carries bytes its turn on the network. */
  inTurn: (write: () => Promise<unknown>) => Promise<void>;
  signal: AbortSignal;
  onPlan: (totalBytes: number) => void;
  onWritten: (bytes: number, sentBytes: number) => void;
}

/** Makes the board's spare slot hold the image. After a break, running it again sends only what is missing. */
export async function transfer(link: Connection, image: BlockImage, options: TransferOptions): Promise<void> {
  const { inTurn, signal, onPlan, onWritten } = options;
  const wanted = image.hashes;
  const spare = await readHashes(
    link,
    'spare',
    wanted.map(() => true),
  );
  const running = await readHashes(
    link,
    'running',
    wanted.map((hash, block) => spare[block] !== hash),
  );
  const writes = planWrites(wanted, spare, running);
  onPlan(writes.reduce((sum, { length }) => sum + length, 0));

  // Two at a time, so that one travels while the other goes to flash.
  const pending = writes.values();
  const work = async (): Promise<void> => {
    for (const write of pending) {
      const attachment = write.from === 'attachment' ? await image.deflated(write) : undefined;
      const send = (): Promise<unknown> => {
        signal.throwIfAborted();
        return link.call('update.write', write, { attachment });
      };
      await (attachment ? inTurn(send) : send());
      onWritten(write.length, attachment?.length ?? 0);
    }
  };
  const stopAll = (error: unknown): never => {
    writes.length = 0;
    throw error;
  };
  for (const outcome of await Promise.allSettled([work().catch(stopAll), work().catch(stopAll)])) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
}

/** Reads at least the blocks that are needed, and leaves holes for the rest. */
async function readHashes(link: Connection, slot: 'running' | 'spare', needed: boolean[]): Promise<string[]> {
  const hashes: string[] = [];
  for (let first = needed.indexOf(true); first >= 0; first = needed.indexOf(true, first + HASHES_PER_CALL)) {
    const count = needed.lastIndexOf(true, first + HASHES_PER_CALL - 1) + 1 - first;
    const digits = Buffer.from(await link.fetch('update.hashes', { slot, first, count })).toString('hex');
    for (let index = 0; index < count; index++) {
      hashes[first + index] = digits.slice(index * HASH_DIGITS, (index + 1) * HASH_DIGITS);
    }
  }
  return hashes;
}
