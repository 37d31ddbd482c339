// Backs up and restores a data folder of a gigabyte, and watches the engine's memory meanwhile.
import Sqlite from 'better-sqlite3';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { runCli, scratchFolder, secondsFor, startMeasuredEngine } from './harness.ts';
import { report } from './report.ts';

const MEGABYTE = 1024 ** 2;
const MEGABYTES = 1024;
const SAMPLE_MS = 100;

process.env['MIMIFLEET_PASSPHRASE'] = 'a passphrase to measure with';
const [from, to, file] = [scratchFolder(), scratchFolder(), join(scratchFolder(), 'backup')];

await (await startMeasuredEngine(from)).stop();
const db = new Sqlite(join(from, 'fleet.db'));
// Hex digits shrink by half, which is less than logs and conversations do.
db.exec(`
  WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT ${MEGABYTES * 16})
  INSERT INTO skills SELECT 'skills/' || n || '.md', '', CAST(hex(randomblob(32 * 1024)) AS BLOB) FROM numbers`);
db.close();

for (const [action, folder] of [
  ['backup', from],
  ['restore', to],
] as const) {
  const engine = await startMeasuredEngine(folder);
  let peak = 0;
  const sampling = setInterval(() => {
    void engine.usage().then(({ residentBytes }) => (peak = Math.max(peak, residentBytes)));
  }, SAMPLE_MS);
  // A restore ends its engine.
  engine.client.onClose(() => clearInterval(sampling));
  const seconds = await secondsFor(() => runCli('--data', folder, 'data', action, file));
  clearInterval(sampling);
  if (action === 'backup') await engine.stop();
  report({ name: `data ${action} of 1 GB`, value: seconds, unit: 's' });
  report({ name: "  the engine's peak memory, 256 MB of it scrypt's", value: peak / MEGABYTE, unit: 'MB' });
}
report({ name: 'The file', value: statSync(file).size / MEGABYTE, unit: 'MB' });
