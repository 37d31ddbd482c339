import { BLOCK_HASH_BYTES, BLOCK_SIZE, MAX_CHUNK_BYTES, PROTOCOL_VERSION } from '../../protocol/constants.ts';
import { BoardError } from '../../protocol/errors.ts';
import { readFleetDescriptor, SLOT_SIZE } from '../../protocol/image.ts';
import type { BoardParams } from '../../protocol/methods.ts';
import type { Status } from '../../protocol/records.ts';
import type { Board } from '../board/board.ts';
import type { Call, Client } from '../board/calls.ts';
import { integer, oneOf, sha256 } from '../board/checks.ts';
import { messageOf } from '../board/text.ts';
import type { StatusReport } from './status.ts';

interface Update {
  client: Client;
  size: number;
  sha256: string;
  bytesFrom: Record<BoardParams<'update.write'>['from'], number>;
}

const SLOT_BLOCKS = SLOT_SIZE / BLOCK_SIZE;
const BLOCKS_BETWEEN_YIELDS = 64;
/** Erasing 64 KB in one go takes as long as erasing this much block by block. */
const WORTH_A_WHOLE_ERASE = 5 * BLOCK_SIZE;

const wholeBlocks = (bytes: number): number => Math.ceil(bytes / BLOCK_SIZE) * BLOCK_SIZE;
const short = (hash: string): string => hash.slice(0, 12);

/** Fills the spare slot and boots it on trial. The trial's timer and the rollback are the host's. */
export class Updates {
  readonly #board: Board;
  readonly #status: StatusReport;
  #update: Update | null = null;

  constructor(board: Board, status: StatusReport) {
    this.#board = board;
    this.#status = status;
    const { calls } = board;
    calls.add('update.begin', { size: integer(1, SLOT_SIZE), sha256 }, (image, call) =>
      this.#step(() => this.#begin(image, call)),
    );
    calls.add(
      'update.hashes',
      { slot: oneOf('running', 'spare'), first: integer(0, SLOT_BLOCKS), count: integer(0, SLOT_BLOCKS) },
      async (range, call) => {
        call.answerBytes = await this.#hashes(range);
        return {};
      },
    );
    calls.add(
      'update.write',
      {
        offset: integer(0, SLOT_SIZE),
        length: integer(1, MAX_CHUNK_BYTES),
        from: oneOf('attachment', 'running'),
      },
      (range, call) => this.#step(() => this.#write(range, call)),
    );
    calls.add('update.finish', {}, (_, { client }) => this.#step(() => this.#finish(client)));
    calls.add('update.confirm', { sha256 }, (image, { by }) => this.#confirm(image.sha256, by));
    calls.add('update.reject', { sha256 }, (image, { by }) =>
      this.#step(() => this.#reject(image.sha256, by)),
    );
  }

  #step(step: () => void): Record<string, never> {
    try {
      step();
      return {};
    } catch (error) {
      this.#board.log.warn('update', `Refused: ${messageOf(error)}`);
      throw error;
    }
  }

  /** Takes over from any earlier update, as a resumed one comes over a new connection. */
  #begin(image: BoardParams<'update.begin'>, { client, by }: Call): void {
    const { host, log, reboot } = this.#board;
    if (this.#status.current().onTrial) {
      throw new BoardError(
        'busy',
        'The running image is still on trial. Confirm it, or wait for it to roll back.',
      );
    }
    if (reboot.pending) throw new BoardError('busy', 'The board is about to restart.');
    host.slots.prepare();
    this.#update = { client, ...image, bytesFrom: { attachment: 0, running: 0 } };
    this.#status.change({ rollback: null });
    log.info('update', `Begun by ${by}: image ${short(image.sha256)}, ${image.size} bytes`);
  }

  async #hashes({ slot, first, count }: BoardParams<'update.hashes'>): Promise<Uint8Array> {
    const { host, timers } = this.#board;
    if (first + count > SLOT_BLOCKS) throw new BoardError('invalid', `A slot has ${SLOT_BLOCKS} blocks.`);
    const hashes = new Uint8Array(count * BLOCK_HASH_BYTES);
    for (let block = 0; block < count; block++) {
      if (block > 0 && block % BLOCKS_BETWEEN_YIELDS === 0) await timers.sleep(0);
      const hex = host.codec.sha256(host.slots.read(slot, (first + block) * BLOCK_SIZE, BLOCK_SIZE));
      for (let byte = 0; byte < BLOCK_HASH_BYTES; byte++) {
        hashes[block * BLOCK_HASH_BYTES + byte] = parseInt(hex.slice(2 * byte, 2 * byte + 2), 16);
      }
    }
    return hashes;
  }

  #write({ offset, length, from }: BoardParams<'update.write'>, { client, attachment }: Call): void {
    const { codec, slots } = this.#board.host;
    const update = this.#updateOf(client);
    const end = offset + length;
    if (
      offset % BLOCK_SIZE !== 0 ||
      (end % BLOCK_SIZE !== 0 && end !== update.size) ||
      end > wholeBlocks(update.size)
    ) {
      throw new BoardError(
        'invalid',
        `A write must be whole blocks of ${BLOCK_SIZE} bytes within the image.`,
      );
    }
    const bytes =
      from === 'running'
        ? slots.read('running', offset, length)
        : orInvalid(`The attachment does not inflate to ${length} bytes`, () =>
            codec.inflate(attachment, length),
          );
    if (offset === 0) this.#requireOurs(bytes);
    // Nothing of use lies beyond the image's end.
    const isLastChunk = end >= update.size && offset % MAX_CHUNK_BYTES === 0;
    slots.erase(offset, isLastChunk && length > WORTH_A_WHOLE_ERASE ? MAX_CHUNK_BYTES : wholeBlocks(length));
    slots.write(offset, bytes);
    update.bytesFrom[from] += length;
  }

  #finish(client: Client): void {
    const { host, log, reboot } = this.#board;
    const { sha256: expected, bytesFrom } = this.#updateOf(client);
    const digest = orInvalid('The image did not verify', () => host.slots.verify());
    if (digest !== expected) {
      throw new BoardError('invalid', `The spare slot holds image ${short(digest)}, not ${short(expected)}.`);
    }
    this.#requireOurs(host.slots.read('spare', 0, BLOCK_SIZE));
    log.info(
      'update',
      `Verified, with ${bytesFrom.attachment} bytes received and ${bytesFrom.running} copied`,
    );
    host.slots.activate();
    this.#update = null;
    log.info('update', 'Restarting on trial, once no turn is running');
    reboot.whenIdle();
  }

  #confirm(image: string, by: string): Status {
    const { imageSha256, onTrial } = this.#status.current();
    if (image !== imageSha256) {
      throw new BoardError('conflict', `The board runs image ${short(imageSha256)}, not ${short(image)}.`);
    }
    if (onTrial) {
      this.#board.host.slots.confirm();
      this.#status.change({ onTrial: false });
      this.#board.log.info('update', `Image ${short(image)} confirmed by ${by}`);
    }
    return this.#status.current();
  }

  /** The host rolls back at any restart during a trial. */
  #reject(image: string, by: string): void {
    const { imageSha256, onTrial } = this.#status.current();
    if (image !== imageSha256 || !onTrial)
      throw new BoardError('conflict', `Image ${short(image)} is not on trial.`);
    const { log, reboot } = this.#board;
    if (!reboot.pending) log.warn('update', `Image ${short(image)} rejected by ${by}`);
    reboot.whenIdle();
  }

  #updateOf(client: Client): Update {
    if (!this.#update) throw new BoardError('invalid', 'No update has begun.');
    if (this.#update.client !== client)
      throw new BoardError('conflict', 'Another connection has begun an update.');
    return this.#update;
  }

  /** Any other image would strand the board: it has no trial timer, or nothing that the app can talk to. */
  #requireOurs(firstBlock: Uint8Array): void {
    const descriptor = readFleetDescriptor(firstBlock);
    if (!descriptor)
      throw new BoardError('invalid', 'The image is not Mimi Fleet firmware. Flash it over USB.');
    if (descriptor.protocol !== PROTOCOL_VERSION) {
      throw new BoardError(
        'invalid',
        `The image speaks protocol ${descriptor.protocol}, and this board ${PROTOCOL_VERSION}. Flash it over USB.`,
      );
    }
    if (descriptor.virtualOnly && !this.#board.boot.virtual) {
      throw new BoardError('invalid', 'The image is for virtual boards only.');
    }
  }
}

function orInvalid<Result>(problem: string, hostCall: () => Result): Result {
  try {
    return hostCall();
  } catch (error) {
    throw new BoardError('invalid', `${problem}: ${messageOf(error)}`);
  }
}
