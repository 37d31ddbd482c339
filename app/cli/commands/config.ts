import type { Command } from 'commander';
import { FleetError } from '../../api/errors.ts';
import { BOARDS_HELP, onEachBoard, selectBoards } from '../boards.ts';
import { readLocalFile } from '../local-file.ts';
import { connect } from '../session.ts';
import { indent, MISSING, table } from '../text.ts';

export function addConfig(program: Command): void {
  const command = program
    .command('config')
    .summary('Show or change settings')
    .description('Show or change settings. Secrets can be set, but never read back.')
    .argument('<boards>', BOARDS_HELP)
    .argument(
      '[key=value...]',
      'KEY= restores the default; KEY=@FILE reads a file; @@ stands for a leading @',
    )
    .addHelpText('after', '\nExample:\n  mimifleet config all llm.provider=anthropic llm.apiKey=@key.txt')
    .action(async (selector: string, assignments: string[]) => {
      const values = await readAssignments(assignments);
      const client = await connect(command);
      await onEachBoard(
        command,
        await selectBoards(client, selector, 'online'),
        async ({ id: boardId }) => {
          const settings = await (values.size > 0
            ? client.call('settings.set', { boardId, values: Object.fromEntries(values) })
            : client.call('settings.get', { boardId }));
          return { settings: Object.fromEntries(settings.map(({ key, value }) => [key, value])) };
        },
        (done) =>
          done.flatMap(({ board, result }) => {
            const shown = Object.entries(result.settings).filter(
              ([key]) => values.size === 0 || values.has(key),
            );
            return [board.name, ...table(shown.map(([key, value]) => [key, value || MISSING])).map(indent)];
          }),
      );
    });
}

export async function readAssignments(assignments: string[]): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  for (const [index, assignment] of assignments.entries()) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    // Not quoted in the message, as it may be a secret that a space has parted from its key.
    if (key === undefined || value === undefined) {
      throw new FleetError('usage', `Setting ${index + 1} is not written as KEY=VALUE.`);
    }
    if (values.has(key)) throw new FleetError('usage', `${key} is given twice.`);
    values.set(key, /^@[^@]/.test(value) ? await readValue(key, value.slice(1)) : value.replace(/^@@/, '@'));
  }
  return values;
}

async function readValue(key: string, path: string): Promise<string> {
  // The decoder drops a BOM. UTF-16, which PowerShell's `>` writes, leaves NULs or replacement characters.
  const text = new TextDecoder().decode(await readLocalFile(path)).replace(/\r?\n$/, '');
  if (/[\0\ufffd]/.test(text))
    throw new FleetError('invalid', `${path} is not UTF-8 text. Save it as UTF-8.`);
  if (text.trim() === '')
    throw new FleetError('invalid', `${path} is empty. To clear the setting, give ${key}= alone.`);
  return text;
}
