import type { DataBackup, DataProgress, Holdings } from './app-data.ts';
import type { FleetClient } from './client.ts';
import { FleetError } from './errors.ts';
import { PIECE_BYTES } from './limits.ts';

type Caller = Pick<FleetClient, 'call'>;
type Report = (progress: DataProgress) => void;

/** The backup that the engine has just made, in pieces of base64. */
export async function* fetchBackup(
  client: Caller,
  { size }: DataBackup,
  report: Report,
): AsyncGenerator<string> {
  for (let offset = 0; offset < size; offset += PIECE_BYTES) {
    report({ phase: 'saving', done: offset, total: size });
    yield (await client.call('data.download', { offset })).data;
  }
}

/** Hands the engine a file to restore. `encode` gives a piece in base64. */
export async function sendBackup(
  client: Caller,
  file: Blob,
  encode: (piece: ArrayBuffer) => string,
  report: Report,
): Promise<void> {
  if (file.size === 0) throw new FleetError('invalid', 'That file is empty.');
  for (let offset = 0; offset < file.size; offset += PIECE_BYTES) {
    report({ phase: 'sending', done: offset, total: file.size });
    const data = encode(await file.slice(offset, offset + PIECE_BYTES).arrayBuffer());
    await client.call('data.upload', { offset, data });
  }
}

/** Whether the folder has been used. A new one has the firmware that came with the app, and one that cannot be read may have anything. */
export function holdsData(holdings: Holdings | null): boolean {
  if (!holdings) return true;
  const { bytes, images, ...counts } = holdings;
  return Object.values(counts).some((count) => count > 0);
}
