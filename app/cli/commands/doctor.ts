import type { Command } from 'commander';
import type { Diagnosis } from '../../api/setup-records.ts';
import { BOARDS_HELP, onEachBoard, selectBoards } from '../boards.ts';
import { EXIT_FAILED } from '../exit-status.ts';
import { connect } from '../session.ts';
import { indent, oneLine, table } from '../text.ts';

export function addDoctor(program: Command): void {
  const command = program
    .command('doctor')
    .summary('Find out why a board does not answer')
    .description('Have each board check its Wi-Fi, DNS, clock, proxy, TLS, key, model, bots and storage.')
    .argument('<boards>', BOARDS_HELP)
    .option('--spend', 'also ask the model for a reply of up to 16 tokens')
    .action(async (selector: string, { spend = false }: { spend?: boolean }) => {
      const client = await connect(command);
      await onEachBoard(
        command,
        await selectBoards(client, selector, 'online'),
        async ({ id: boardId, name }) => {
          const diagnosis = await client.call('doctor.run', { boardId, spend });
          if (diagnosis.firstFailure) process.exitCode = EXIT_FAILED;
          return { name, ok: !diagnosis.firstFailure, ...diagnosis };
        },
        (done) => done.flatMap(({ board, result }) => [board.name, ...describe(result).map(indent)]),
      );
    });
}

function describe({ checks, firstFailure }: Diagnosis): string[] {
  const rows = checks
    .filter(({ outcome }) => outcome !== 'unused')
    .map(({ step, outcome, detail }) => [step, outcome, detail]);
  return [
    ...table(rows),
    firstFailure
      ? oneLine(`Start with ${firstFailure.step}. ${firstFailure.remedy ?? ''}`)
      : 'No check failed.',
  ];
}
