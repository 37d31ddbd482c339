import type { Command } from 'commander';
import { parsePath } from '../arguments.ts';
import { WAIT_MS } from '../boards.ts';
import { checkNewFile, writeNewFile } from '../new-file.ts';
import { answer, connect } from '../session.ts';

export function addDiagnostics(program: Command): void {
  const command = program
    .command('diagnostics')
    .summary('Gather facts for a fault report')
    .description(
      'Gather facts for a fault report, as JSON. They hold no secret, conversation, name, address or log text, and are sent nowhere.',
    )
    .argument('[file]', 'a new file; without it they are printed', parsePath)
    .action(async (file: string | undefined) => {
      if (file !== undefined) await checkNewFile(file);
      const client = await connect(command, { evenIfRefusing: true });
      // An engine that has just started would show every board as offline. If it cannot start, the facts say so.
      await client.call('fleet.survey', { waitMs: WAIT_MS }).catch(() => undefined);
      const facts = await client.call('data.diagnostics', {});
      const text = JSON.stringify(facts, null, 2);
      if (file === undefined) return answer(command, facts, [text]);
      await writeNewFile(file, [Buffer.from(`${text}\n`)]);
      answer(command, { file }, [
        `Wrote ${file}. It is plain text, so you can read all that you would send.`,
      ]);
    });
}
