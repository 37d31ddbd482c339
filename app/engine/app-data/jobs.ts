import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { DataProgress } from '../../api/app-data.ts';
import { type Answer, unwrap } from '../../api/channel.ts';
import type { Jobs } from './app-data-worker.ts';

export interface ArchiveJob {
  dataFolder: string;
  /** A folder for this job alone, on the data folder's disk. */
  scratch: string;
  archive: string;
  passphrase: string;
}

export type JobMessage = Answer | { progress: DataProgress };

/** Runs a job in a thread of its own, as scrypt and a database's check would each silence the links for seconds. */
export async function runJob<Name extends keyof Jobs>(
  name: Name,
  input: Parameters<Jobs[Name]>[0],
  signal: AbortSignal,
  onProgress?: (progress: DataProgress) => void,
): Promise<Awaited<ReturnType<Jobs[Name]>>> {
  signal.throwIfAborted();
  const worker = new Worker(new URL(`app-data-worker${extname(import.meta.url)}`, import.meta.url), {
    workerData: { name, input },
  });
  const { promise, resolve, reject } = Promise.withResolvers<Answer>();
  const exited = new Promise((done) => worker.once('exit', done));
  const abandon = (): void => reject(signal.reason);
  signal.addEventListener('abort', abandon);
  worker.on('error', reject).on('message', (message: JobMessage) => {
    if ('progress' in message) onProgress?.(message.progress);
    else resolve(message);
  });
  try {
    return unwrap(await promise) as Awaited<ReturnType<Jobs[Name]>>;
  } finally {
    signal.removeEventListener('abort', abandon);
    // It ends itself. To terminate it within a call of better-sqlite3's would abort the whole process.
    worker.postMessage('end');
    await exited;
  }
}
