import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { timeCase } from './commands/time.ts';
import { scratchFolder } from './harness.ts';
import { makeLivedInBoard } from './lived-in/files.ts';
import { SIZES } from './lived-in/fleet.ts';
import { writePast } from './lived-in/history.ts';
import { reportTable, type Timing } from './table.ts';

const LINES = [
  'data backup COPY --passphrase-file FILE',
  'data restore COPY --passphrase-file FILE',
  'data repair',
];
const AT_MOST_MS = 60_000;

/** On what is stored of the fleet. No board runs. */
async function measure(count: number): Promise<Timing[]> {
  const [dataFolder, folder] = [scratchFolder(), scratchFolder()];
  const boardIds = Array.from({ length: count }, (_, index) => index.toString(16).padStart(12, '0'));
  writePast(dataFolder, boardIds, (await makeLivedInBoard()).files);
  const words = { COPY: join(folder, 'copy'), FILE: join(folder, 'passphrase') };
  writeFileSync(words.FILE, 'plums ripen behind the old shed');
  const timings: Timing[] = [];
  for (const line of LINES) {
    const timing = await timeCase({ line, atMostMs: AT_MOST_MS, once: true }, { words }, dataFolder);
    timings.push({ ...timing, name: `\`${line.split(' ', 2).join(' ')}\`` });
  }
  return timings;
}

await reportTable('Command', SIZES, measure);
