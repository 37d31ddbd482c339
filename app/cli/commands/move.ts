import type { Command } from 'commander';
import type { MovePlan } from '../../api/memory-records.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { answerPlans, describePlans, DRY_RUN_HELP, openBoard } from '../changes.ts';
import { note } from '../output.ts';
import { agrees, askSecret, hasTerminal } from '../prompts.ts';
import { globalsOf } from '../session.ts';
import { readAssignments } from '../settings.ts';

export function addMove(program: Command): void {
  const command: Command = program
    .command('move')
    .summary('Move a board onto its replacement')
    .description("Give a replacement an old board's files, name, tags and settings. The old one may be dead.")
    .argument('<old>', BOARD_HELP)
    .argument('<new>', BOARD_HELP)
    .argument('[secret=value...]', 'as in `config`; a terminal asks for those that are not given')
    .option('--dry-run', DRY_RUN_HELP)
    .action(async (from: string, to: string, assignments: string[], { dryRun }: { dryRun?: true }) => {
      const secrets = Object.fromEntries(await readAssignments(assignments));
      const [client, old] = await openBoard(command, from);
      const next = await selectBoard(client, to, 'online');
      const params = { fromId: old.id, toId: next.id, secrets };
      let plan = await client.call('memory.move', { ...params, dryRun: true });
      if (!dryRun) {
        const warning = `${next.name} takes the name, tags and settings of ${old.name}.`;
        if (!(await agrees(command, [...describePlans([next], [plan]), warning].join('\n')))) return;
        if (hasTerminal() && !globalsOf(command).yes) {
          for (const key of plan.missingSecrets)
            secrets[key] = await askSecret(`${key} (not shown; Enter leaves it for later): `);
        }
        plan = await client.call('memory.move', params);
      }
      answerPlans(command, [dryRun ? next : { ...next, name: old.name }], plan);
      noteGaps(plan, old.name);
      if (old.status === 'online')
        note('Switch the old board off, or both will answer its chats and run its jobs.');
    });
}

function noteGaps({ settingsKnown, missingSecrets }: MovePlan, name: string): void {
  if (!settingsKnown) note(`This computer has never read the settings of ${name}, so none move.`);
  if (missingSecrets.length > 0) {
    note(
      `A board never gives its secrets back. Set these with \`mimifleet config\`: ${missingSecrets.join(', ')}`,
    );
  }
}
