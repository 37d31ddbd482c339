import { gzipSync } from 'node:zlib';
import { buffer } from 'node:stream/consumers';
import { Encrypter } from 'age-encryption';
import { pack } from 'tar-stream';
import { fetchBackup, sendBackup } from '../../app/api/backup-transfer.ts';
import type { FleetClient } from '../../app/api/client.ts';

export const PASSPHRASE = 'crème brûlée à quatre';

const unwatched = () => undefined;

export async function backUp(client: FleetClient, passphrase = PASSPHRASE): Promise<Buffer> {
  const backup = await client.call('data.backup', { passphrase });
  const pieces = await Array.fromAsync(fetchBackup(client, backup, unwatched));
  return Buffer.concat(pieces.map((piece) => Buffer.from(piece, 'base64')));
}

export async function restore(client: FleetClient, file: Uint8Array, passphrase = PASSPHRASE) {
  await sendBackup(client, new Blob([file]), (piece) => Buffer.from(piece).toString('base64'), unwatched);
  return client.call('data.restore', { passphrase });
}

/** A backup of whatever a test likes, under a passphrase that is quick to try. A string that begins `->` is a link. */
export async function forgeBackup(files: Record<string, Uint8Array | string>, label: object = {}) {
  const counted = Object.entries(files).filter(([name]) => name !== 'data.key');
  const bytes = counted.reduce((sum, [, content]) => sum + content.length, 0);
  const whole = { format: 1, version: '9.9.9', madeAt: 0, files: counted.length, bytes, ...label };
  const tar = pack();
  for (const [name, content] of Object.entries({ 'backup.json': JSON.stringify(whole), ...files })) {
    if (typeof content === 'string' && content.startsWith('->'))
      tar.entry({ name, type: 'symlink', linkname: content.slice(2) });
    else tar.entry({ name }, content);
  }
  tar.finalize();
  return lock(gzipSync(await buffer(tar), { level: 1 }));
}

export function lock(content: Uint8Array | string): Promise<Uint8Array> {
  const encrypter = new Encrypter();
  encrypter.setPassphrase(PASSPHRASE);
  encrypter.setScryptWorkFactor(2);
  return encrypter.encrypt(content);
}
