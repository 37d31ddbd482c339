import type { Command } from 'commander';
import { MAX_RETENTION } from '../../api/limits.ts';
import type { Retention } from '../../api/telemetry-records.ts';
import { wholeNumber } from '../arguments.ts';
import { confirm } from '../prompts.ts';
import { answer, connect } from '../session.ts';
import { counted, formatSize } from '../text.ts';

export function addRetention(program: Command): void {
  const command = program
    .command('retention')
    .description('Show or set how much log is kept')
    .option('--days <count>', 'the oldest that a line may be', wholeNumber(1, MAX_RETENTION.days))
    .option('--megabytes <count>', 'the most text to keep', wholeNumber(1, MAX_RETENTION.megabytes))
    .action(async (wanted: Partial<Retention>) => {
      const client = await connect(command);
      const before = await client.call('logs.retention', {});
      const isLower =
        (wanted.days ?? Infinity) < before.days || (wanted.megabytes ?? Infinity) < before.megabytes;
      const isAgreed =
        !isLower || (await confirm(command, 'Lines beyond the new limit are deleted at once.', 'Go ahead?'));
      const kept = isAgreed ? await client.call('logs.retention', wanted) : before;
      answer(command, kept, [
        `Logs are kept for ${counted(kept.days, 'day')}, up to ${kept.megabytes} MB of text. ${formatSize(kept.usedBytes)} is stored.`,
      ]);
    });
}
