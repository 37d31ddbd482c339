import type { Command } from 'commander';
import type { RepairReport } from '../../api/storage.ts';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { counted } from '../text.ts';

export function addDataRepair(data: Command): void {
  const command = data
    .command('repair')
    .description('Check the database. A damaged one is set aside, and all that can be read of it is saved.')
    .action(async () => {
      const client = await connect(command, { evenIfRefusing: true });
      note('Checking the database…');
      const report = await client.call('data.repair', {});
      answer(command, report, describe(report));
    });
}

function describe(report: RepairReport): string[] {
  if (!report.wasDamaged) return ['The database is sound. Nothing was changed.'];
  const { pairings, fileVersions, messages, logLines, hasGaps, keptIn } = report;
  const saved = { pairing: pairings, 'file version': fileVersions, message: messages, 'log line': logLines };
  const counts = Object.entries(saved).map(([noun, count]) => counted(count, noun));
  return [
    `Repaired the database, and saved ${counts.join(', ')}.`,
    ...(hasGaps
      ? ['Some of it could not be read. Each board’s present files come back at its next sync.']
      : []),
    `The damaged files are in ${keptIn}.`,
  ];
}
