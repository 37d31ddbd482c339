import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { parsePath } from '../arguments.ts';
import { BOARDS_HELP, selectBoards } from '../boards.ts';
import { EXIT_FAILED } from '../exit-status.ts';
import { explainFailure } from '../local-file.ts';
import { note, printBytes } from '../output.ts';
import { answer, connect, globalsOf } from '../session.ts';
import { counted, oneLine } from '../text.ts';

export function addRoster(program: Command): void {
  const command = program
    .command('roster')
    .description("Export boards' names, tags, profiles, ids and addresses as CSV")
    .argument('<boards>', BOARDS_HELP)
    .option('--out <file>', 'write this file, readable by you alone', parsePath)
    .option('--gateway-tokens', "add each board's own gateway token, and make one where there is none")
    .action(
      async (selector: string, { out, gatewayTokens = false }: { out?: string; gatewayTokens?: boolean }) => {
        const client = await connect(command);
        const boards = await selectBoards(client, selector, gatewayTokens ? 'tried' : 'known');
        const result = await client.call('roster.export', {
          boardIds: boards.map(({ id }) => id),
          gatewayTokens,
        });
        if (out) {
          await writeFile(out, result.csv, { mode: 0o600 }).catch((error: unknown) => {
            throw explainFailure(error, 'write', out);
          });
          answer(command, { path: out, boards: boards.length }, [
            `Wrote ${counted(boards.length, 'board')} to ${out}.`,
          ]);
        } else if (globalsOf(command).json) answer(command, result, []);
        else printBytes(Buffer.from(result.csv));
        for (const remark of result.remarks) note(oneLine(remark));
        if (result.remarks.length > 0) process.exitCode = EXIT_FAILED;
      },
    );
}
