import { parentPort, workerData } from 'node:worker_threads';
import { toErrorData } from '../../api/errors.ts';
import { readDatabaseFacts } from '../diagnostics/database-facts.ts';
import { repairDatabase } from '../repair/repair.ts';
import type { Report } from './contents.ts';
import { readHoldings } from './database.ts';
import { explainDiskFailure } from './disk-failure.ts';
import type { JobMessage } from './jobs.ts';
import { makeBackup } from './make-backup.ts';
import { unpackBackup } from './unpack-backup.ts';

const REPORT_MS = 250;
const JOBS = { makeBackup, unpackBackup, readHoldings, readDatabaseFacts, repairDatabase };
export type Jobs = typeof JOBS;

const { name, input } = workerData as { name: keyof Jobs; input: unknown };
const post = (message: JobMessage): void => parentPort?.postMessage(message);

parentPort?.once('message', () => process.exit());

let last = { phase: '', at: 0 };
const report: Report = (progress) => {
  if (progress.phase === last.phase && performance.now() - last.at < REPORT_MS) return;
  last = { phase: progress.phase, at: performance.now() };
  post({ progress });
};

try {
  const job = JOBS[name] as (input: unknown, report: Report) => unknown;
  post({ result: await job(input, report) });
} catch (error) {
  post({ error: toErrorData(explainDiskFailure(error)) });
}
