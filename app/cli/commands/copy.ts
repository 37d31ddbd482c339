import type { Command } from 'commander';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { DRY_RUN_HELP, openBoard, runPlan } from '../changes.ts';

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
