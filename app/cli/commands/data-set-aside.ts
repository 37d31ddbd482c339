import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import { note } from '../output.ts';
import { agrees } from '../prompts.ts';
import { answer, connect } from '../session.ts';
import { indent, table } from '../text.ts';

export function addDataSetAside(data: Command): void {
  const command = data
    .command('set-aside')
    .description('List or delete the former data that a restore or a repair has kept')
    .option('--delete <name>', 'delete the copy with this name, as listed')
    .action(async ({ delete: name }: { delete?: string }) => {
      const client = await connect(command, { evenIfRefusing: true });
      if (name !== undefined) {
        const warning = `This deletes all that the copy ${name} holds, of every board. It cannot be undone.`;
        if (!(await agrees(command, warning))) return;
        await client.call('data.deleteSetAside', { name });
      }
      const copies = await client.call('data.setAside', {});
      const rows = copies.map((copy) => [copy.name, copy.path]);
      answer(
        command,
        copies,
        rows.length > 0 ? table([['NAME', 'FOLDER'], ...rows]) : ['Nothing is set aside.'],
      );
    });
}

/** For a command that erases, which reaches only the data in use. */
export async function noteSetAside(client: FleetClient): Promise<void> {
  const copies = await client.call('data.setAside', {});
  if (copies.length === 0) return;
  note('Erasing does not reach what a restore or a repair has set aside, which may hold the same data:');
  for (const { path } of copies) note(indent(path));
  note('`mimifleet data set-aside --delete NAME` deletes such a copy.');
}
