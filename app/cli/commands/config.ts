import type { Command } from 'commander';
import { FleetError } from '../../api/errors.ts';
import { BOARDS_HELP, onEachBoard, selectBoards } from '../boards.ts';
import { DRY_RUN_HELP } from '../changes.ts';
import { answer, connect } from '../session.ts';
import { ASSIGNMENTS_HELP, describeChanges, QUEUED, readAssignments } from '../settings.ts';
import { indent, MISSING, table } from '../text.ts';

export function addConfig(program: Command): void {
  const command = program
    .command('config')
    .summary('Show or change settings')
    .description(
      'Show or change settings. Secrets can be set, but never read back. A board that is away gets a change when it returns.',
    )
    .argument('<boards>', BOARDS_HELP)
    .argument('[key=value...]', ASSIGNMENTS_HELP)
    .option('--dry-run', DRY_RUN_HELP)
    .addHelpText('after', '\nExample:\n  mimifleet config all llm.provider=anthropic llm.apiKey=@key.txt')
    .action(async (selector: string, assignments: string[], { dryRun }: { dryRun?: true }) => {
      const values = Object.fromEntries(await readAssignments(assignments));
      const client = await connect(command);
      const boards = await selectBoards(client, selector, 'online');
      const boardIds = boards.map(({ id }) => id);
      const changes =
        assignments.length > 0 ? await client.call('settings.change', { boardIds, values, dryRun }) : [];
      if (dryRun) return answer(command, changes, describeChanges(boards, changes));
      await onEachBoard(
        command,
        boards,
        async ({ id: boardId }) => {
          const change = changes.find((one) => one.boardId === boardId);
          if (change?.error) throw new FleetError(change.error.code, change.error.message);
          if (change?.state === 'queued') throw new FleetError('offline', QUEUED);
          const settings = await client.call('settings.get', { boardId }).catch((error: unknown) => {
            // New Wi-Fi settings end the link.
            if (change) return change.settings.map(({ key, to }) => ({ key, value: to }));
            throw error;
          });
          return { settings: Object.fromEntries(settings.map(({ key, value }) => [key, value])) };
        },
        (done) =>
          done.flatMap(({ board, result }) => {
            const shown = Object.entries(result.settings).filter(
              ([key]) => assignments.length === 0 || key in values,
            );
            return [board.name, ...table(shown.map(([key, value]) => [key, value || MISSING])).map(indent)];
          }),
      );
    });
}
