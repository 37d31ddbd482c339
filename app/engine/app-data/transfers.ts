import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { FleetError } from '../../api/errors.ts';
import { PIECE_BYTES } from '../../api/limits.ts';
import { inBackground } from '../background.ts';
import type { Client } from '../calls/clients.ts';
import { SCRATCH } from './layout.ts';

const GONE = { recursive: true, force: true, maxRetries: 5 };

interface Transfer {
  paths: { scratch: string; archive: string };
  dropped: AbortController;
}

/** Clears away what an engine that was killed has left. */
export function clearTransfers(dataFolder: string): Promise<void> {
  return rm(join(dataFolder, SCRATCH), GONE);
}

/** The backup that each client is fetching or sending. It is kept in the data folder, as /tmp may be RAM. */
export class Transfers {
  readonly #folder: string;
  readonly #latest = new WeakMap<Client, Transfer>();

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, SCRATCH);
  }

  async begin(client: Client): Promise<Transfer> {
    if (this.#latest.has(client)) await this.drop(client);
    else client.left.addEventListener('abort', () => inBackground('Dropping a backup', this.drop(client)));
    const scratch = join(this.#folder, randomUUID());
    this.#latest.set(client, {
      paths: { scratch, archive: join(scratch, 'archive') },
      dropped: new AbortController(),
    });
    await mkdir(scratch, { recursive: true, mode: 0o700 });
    return this.of(client);
  }

  of(client: Client): Transfer {
    const transfer = this.#latest.get(client);
    if (transfer && !transfer.dropped.signal.aborted && !client.left.aborted) return transfer;
    throw givenUp();
  }

  async read(client: Client, start: number): Promise<Buffer> {
    const { archive } = this.of(client).paths;
    const piece = await buffer(createReadStream(archive, { start, end: start + PIECE_BYTES - 1 }));
    if (start + piece.length >= (await stat(archive)).size) await this.drop(client);
    return piece;
  }

  async write(client: Client, offset: number, piece: Buffer): Promise<void> {
    const { archive } = (offset === 0 ? await this.begin(client) : this.of(client)).paths;
    if (offset > 0 && offset !== (await stat(archive)).size)
      throw new FleetError('usage', 'The pieces of the backup are not in order.');
    await appendFile(archive, piece, { mode: 0o600 });
  }

  /** It may be repeated, for what a job wrote while it was being stopped. */
  async drop(client: Client): Promise<void> {
    const transfer = this.#latest.get(client);
    transfer?.dropped.abort(givenUp());
    if (transfer) await rm(transfer.paths.scratch, GONE);
  }
}

function givenUp(): FleetError {
  return new FleetError('not-found', 'The backup is no longer on its way. Begin again.');
}
