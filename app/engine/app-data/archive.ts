// A backup is a tar file, under gzip, under age: `age -d FILE | tar xz` opens it.
import { Decrypter, Encrypter } from 'age-encryption';
import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Readable, type Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { extract, pack } from 'tar-stream';
import { ADVICE } from '../../api/advice.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';

export interface Entry {
  name: string;
  size: number;
  content: AsyncIterable<Uint8Array> | Uint8Array[];
}

const AGE_START = 'age-encryption.org/v1\n';
const AGE_CHUNK_BYTES = 64 * 1024;
/** Each chunk's tag, and more than the header takes. */
const AGE_OVERHEAD = { perChunk: 16, header: 256 };
const ZLIB = { level: 1, chunkSize: AGE_CHUNK_BYTES };

export const notABackup = (): FleetError => new FleetError('invalid', ADVICE.backup['not-a-backup']);

export async function writeArchive(
  path: string,
  passphrase: string,
  entries: AsyncIterable<Entry>,
): Promise<void> {
  const tar = pack();
  const gzip = createGzip(ZLIB);
  const encrypter = new Encrypter();
  encrypter.setPassphrase(passphrase);
  const encrypted = await encrypter.encrypt(Readable.toWeb(gzip) as ReadableStream<Uint8Array>);
  const fill = async (): Promise<void> => {
    for await (const { name, size, content } of entries) {
      await pipeline(Readable.from(content), tar.entry({ name, size, mode: 0o600 }) as unknown as Writable);
    }
    tar.finalize();
  };
  await together(gzip, [
    fill(),
    pipeline(tar as unknown as Readable, gzip),
    pipeline(encrypted, createWriteStream(path, { mode: 0o600, flush: true })),
  ]);
}

/** Resolves only once the file has proved whole. `take` has to read each entry to its end. */
export async function readArchive(
  path: string,
  passphrase: string,
  take: (entry: Entry) => Promise<void>,
): Promise<void> {
  const start = await text(createReadStream(path, { end: AGE_START.length - 1 }));
  if (start !== AGE_START) throw notABackup();
  const file = createReadStream(path);
  const gunzip = createGunzip(ZLIB);
  const tar = extract();
  const drain = async (): Promise<void> => {
    for await (const content of tar) {
      const { name, size, type } = content.header;
      if (type === 'directory') content.resume();
      else if (type === 'file') await take({ name, size, content: content as AsyncIterable<Uint8Array> });
      else throw new FleetError('invalid', `The backup was refused: ${quoted(name)} is no plain file.`);
    }
  };
  try {
    const plain = decrypt(file, (await stat(path)).size, passphrase);
    await together(gunzip, [pipeline(plain, gunzip, tar as unknown as Writable), drain()]);
  } catch (error) {
    // What is left is a complaint of gzip or tar, about content that the passphrase did open.
    throw error instanceof FleetError || 'syscall' in (error as Error) ? error : notABackup();
  } finally {
    file.destroy();
  }
}

export function quoted(name: string): string {
  return JSON.stringify(name.slice(0, 120));
}

async function* decrypt(file: Readable, size: number, passphrase: string): AsyncGenerator<Uint8Array> {
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase);
  let passed = 0;
  try {
    for await (const chunk of await decrypter.decrypt(Readable.toWeb(file) as ReadableStream<Uint8Array>)) {
      passed += chunk.length + AGE_OVERHEAD.perChunk;
      yield chunk;
    }
  } catch (error) {
    if (error instanceof FleetError || 'syscall' in (error as Error)) throw error;
    // Damage to the header's salt or wrapped key cannot be told from a wrong passphrase.
    if (toErrorData(error).message.startsWith('no identity matched'))
      throw new FleetError('invalid', ADVICE.backup['wrong-passphrase']);
    // To the cipher, a last chunk that is missing its end is the same as one that was changed.
    const isInLastChunk = size - passed < AGE_CHUNK_BYTES + AGE_OVERHEAD.header;
    throw new FleetError('invalid', ADVICE.backup[isInLastChunk ? 'cut-short' : 'altered']);
  }
}

/** The first failure is the cause. It breaks the chain at `link`, and is thrown once all the steps have stopped. */
async function together(link: Readable, steps: Promise<void>[]): Promise<void> {
  try {
    await Promise.all(steps);
  } catch (error) {
    link.destroy(error as Error);
    await Promise.allSettled(steps);
    throw error;
  }
}
