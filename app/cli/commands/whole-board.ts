import type { Command } from 'commander';
import type { MovePlan } from '../../api/memory-records.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { answerPlans, describePlans, DRY_RUN_HELP, openBoard, runPlan } from '../changes.ts';
import { note } from '../output.ts';
import { agrees, askSecret, hasTerminal } from '../prompts.ts';
import { answer, connect, globalsOf } from '../session.ts';
import { readAssignments } from '../settings.ts';

export function addCopy(program: Command): void {
  const command: Command = program
    .command('copy')
    .description("Copy one board's files to another")
    .argument('<from>', BOARD_HELP)
    .argument('<to>', BOARD_HELP)
    .option('--conversations', 'copy its conversations too')
    .option('--dry-run', DRY_RUN_HELP)
    .action(async (from: string, to: string, { conversations = false }: { conversations?: boolean }) => {
      const [client, source] = await openBoard(command, from);
      const target = await selectBoard(client, to, 'tried');
      await runPlan(command, [target], (dryRun) =>
        client.call('memory.copy', { fromId: source.id, toId: target.id, conversations, dryRun }),
      );
    });
}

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

export function addErase(program: Command): void {
  const command = program
    .command('erase')
    .summary("Erase a board's data from this computer for good")
    .description(
      "Erase a board's files, history, chats, logs and backups from this computer. The board keeps its own.",
    )
    .argument('<board>', BOARD_HELP)
    .action(async (selector: string) => {
      const client = await connect(command);
      const { id, name } = await selectBoard(client, selector, 'known');
      const warning = `This erases all that is stored of ${name}, its history and backups too. It cannot be undone.`;
      if (!(await agrees(command, warning))) return;
      await client.call('memory.erase', { boardId: id });
      answer(command, { id }, [`Erased. What ${name} itself still holds is copied again at its next sync.`]);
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
