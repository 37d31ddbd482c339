import { createReadStream } from 'node:fs';
import { appendFile, mkdir, mkdtemp, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { FleetError } from '../../api/errors.ts';
import { PIECE_BYTES } from '../../api/limits.ts';
import { inBackground } from '../background.ts';
import type { Client } from '../clients.ts';

const SCRATCH = 'scratch';
const GONE = { recursive: true, force: true, maxRetries: 5 };

export interface Transfer {
  scratch: string;
  archive: string;
}

/** Clears away what an engine that was killed has left. */
export function clearTransfers(dataFolder: string): Promise<void> {
  return rm(join(dataFolder, SCRATCH), GONE);
}

/** The backup that each client is fetching or sending. It is kept in the data folder, as /tmp may be RAM. */
export class Transfers {
  readonly #folder: string;
  readonly #open = new Map<Client, Transfer>();
  readonly #followed = new WeakSet<Client>();

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, SCRATCH);
  }

  async begin(client: Client): Promise<Transfer> {
    await this.drop(client);
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    const scratch = await mkdtemp(join(this.#folder, 'backup-'));
    const transfer = { scratch, archive: join(scratch, 'archive') };
    this.#open.set(client, transfer);
    if (!this.#followed.has(client)) {
      this.#followed.add(client);
      client.left.addEventListener('abort', () => inBackground('Dropping a backup', this.drop(client)));
    }
    return transfer;
  }

  of(client: Client): Transfer {
    const transfer = this.#open.get(client);
    if (transfer) return transfer;
    throw new FleetError('not-found', 'The backup is no longer on its way. Begin again.');
  }

  async read(client: Client, start: number): Promise<Buffer> {
    const { archive } = this.of(client);
    const piece = await buffer(createReadStream(archive, { start, end: start + PIECE_BYTES - 1 }));
    if (start + piece.length >= (await stat(archive)).size) await this.drop(client);
    return piece;
  }

  async write(client: Client, offset: number, piece: Buffer): Promise<void> {
    const { archive } = offset === 0 ? await this.begin(client) : this.of(client);
    if (offset > 0 && offset !== (await stat(archive)).size)
      throw new FleetError('usage', 'The pieces of the backup are not in order.');
    await appendFile(archive, piece, { mode: 0o600 });
  }

  async drop(client: Client): Promise<void> {
    const transfer = this.#open.get(client);
    this.#open.delete(client);
    if (transfer) await rm(transfer.scratch, GONE);
  }
}
