import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import { toErrorData } from '../../api/errors.ts';
import type { MigrationReport, PortFailure } from '../../api/flashing.ts';
import { parsePort } from '../arguments.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import {
  answerForPorts,
  describeReport,
  PORT_HELP,
  readSource,
  RESET_WARNING,
  showProgress,
} from '../flashing.ts';
import { noteKeyInFile } from '../key-notice.ts';
import { note } from '../output.ts';
import { askSecret, hasTerminal } from '../prompts.ts';
import { answer, connect } from '../session.ts';
import { counted, indent } from '../text.ts';
import { readAssignments } from '../settings.ts';

export function addMigrate(program: Command): void {
  const command = program
    .command('migrate')
    .summary('Move stock boards to managed firmware')
    .description(
      `Back up, flash, pair and compare every file. If that fails, stock is put back. ${RESET_WARNING}`,
    )
    .argument('<build>', 'a build folder, a merged image, or a version in the library')
    .argument('<port...>', PORT_HELP)
    .option(
      '--set <key=value>',
      'a setting that was compiled into stock; KEY=@FILE reads a file, and KEY= drops it',
      (assignment: string, earlier: string[] | undefined) => [...(earlier ?? []), assignment],
    )
    .action(async (build: string, rest: string[], { set = [] }: { set?: string[] }) => {
      const given = Object.fromEntries(await readAssignments(set));
      const client = await connect(command);
      const { source, ports } = await readSource(client, build, rest);
      const asked: Record<string, string>[] = [];
      for (const port of ports) asked.push(await askForSecrets(client, port, given));
      note(RESET_WARNING);
      showProgress(client, ports);
      const outcomes = await Promise.all(
        ports.map((port, index) =>
          client
            .call('flash.migrate', { port, source, settings: { ...given, ...asked[index] } })
            .catch((error: unknown): PortFailure => ({ port, result: 'failed', error: toErrorData(error) })),
        ),
      );
      const advice = new Map<string, string[]>();
      for (const outcome of outcomes)
        if (outcome.result === 'migrated') advice.set(outcome.id, await adviseOnChats(client, outcome));
      await noteKeyInFile(client);
      answerForPorts<MigrationReport>(command, outcomes, (report) => {
        const summary = `runs ${report.version}, ${counted(report.files, 'file')} equal, backup ${report.backupId}`;
        return [...describeReport(report, summary), ...(advice.get(report.id) ?? [])];
      });
    });
}

export function addUnmigrate(program: Command): void {
  const command = program
    .command('unmigrate')
    .summary('Put back the stock firmware that a board ran')
    .description(`Put back the stock firmware that a board ran, keeping its present memory. ${RESET_WARNING}`)
    .argument('<board>', BOARD_HELP)
    .argument('<port>', PORT_HELP, parsePort)
    .action(async (selector: string, port: string) => {
      const client = await connect(command);
      const board = await selectBoard(client, selector, 'known');
      note(RESET_WARNING);
      showProgress(client, [port]);
      const report = await client.call('flash.backToStock', { port, boardId: board.id });
      answer(command, report, describeReport(report, `runs stock again, from backup ${report.from}`));
    });
}

/** Without a terminal nothing is asked, and the engine names what is missing. */
async function askForSecrets(
  client: FleetClient,
  port: string,
  given: Record<string, string>,
): Promise<Record<string, string>> {
  const answers: Record<string, string> = {};
  if (!hasTerminal()) return answers;
  // A port that fails here fails again in the move, where it does so alone.
  const secrets = await client.call('flash.buildSecrets', { port }).catch(() => []);
  for (const { key, start } of secrets.filter((secret) => !(secret.key in given))) {
    answers[key] = await askSecret(
      `${port}: ${key} (${start}…) is compiled into stock. Type it, or nothing to drop it: `,
    );
  }
  return answers;
}

async function adviseOnChats(client: FleetClient, { id, chats }: MigrationReport): Promise<string[]> {
  // A file's name is the board's text, and this line is for pasting into a shell.
  const isPlain = (chatId: string): boolean => /^[\w-]+$/.test(chatId);
  const found = Map.groupBy(
    chats.filter(({ chatId }) => isPlain(chatId)),
    ({ channel }) => `${channel}.allow`,
  );
  if (found.size === 0) return [];
  // `config` replaces a list, so the line repeats whoever is allowed already. The inbox does as well without it.
  const settings = await client.call('settings.get', { boardId: id }).catch(() => null);
  if (!settings) return [];
  const lists = [...found].map(([key, added]) => {
    const held = settings.find((setting) => setting.key === key)?.value.split(',') ?? [];
    return `${key}=${[...held.filter(isPlain), ...added.map(({ chatId }) => chatId)].join(',')}`;
  });
  const advice =
    'Stock answered anyone; now only allowed chats are. These have talked to it. Allow those you know:';
  return [indent(advice), indent(indent(`mimifleet config ${id} ${lists.join(' ')}`))];
}
