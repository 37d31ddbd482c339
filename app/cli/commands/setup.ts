import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import type { PlannedRow, RosterResult } from '../../api/setup-records.ts';
import { parsePath, parsePort } from '../arguments.ts';
import { awaitBoards } from '../boards.ts';
import { DRY_RUN_HELP } from '../changes.ts';
import { EXIT_FAILED } from '../exit-status.ts';
import { PORT_HELP } from '../flashing.ts';
import { addToLibrary } from '../library.ts';
import { noteKeyInFile } from '../key-notice.ts';
import { readUpload } from '../local-file.ts';
import { note } from '../output.ts';
import { confirm } from '../prompts.ts';
import { answer, connect, globalsOf } from '../session.ts';
import { counted, MISSING, oneLine, table } from '../text.ts';

export function addSetup(program: Command): void {
  const command = program
    .command('setup')
    .summary('Set boards up from a spreadsheet')
    .description(
      "Give each blank board on the ports the next row of a roster. A board that has a row's name already gets whatever differs.",
    )
    .argument('<roster>', 'a CSV or xlsx file with the columns name, tags, profile and any settings')
    .argument('[ports...]', PORT_HELP)
    .option('--dry-run', DRY_RUN_HELP)
    .option(
      '--firmware <folder>',
      'add this build to the library first; the newest there is flashed',
      parsePath,
    )
    .action(
      async (path: string, typed: string[], { dryRun, firmware }: { dryRun?: true; firmware?: string }) => {
        const ports = typed.map(parsePort);
        const roster = { data: await readUpload(path), ports };
        const client = await connect(command);
        if (dryRun) {
          const { rows, remarks } = await client.call('roster.plan', roster);
          for (const remark of [...remarks, ...rows.flatMap(({ warning }) => warning ?? [])])
            note(oneLine(remark));
          // Where a row stood in the file is no part of the plan.
          return answer(
            command,
            rows.map(({ line, ...row }) => row),
            describe(rows, ({ action }) => action),
          );
        }
        if (firmware) await addToLibrary(client, firmware);
        await awaitBoards(client);
        const overwrite = globalsOf(command).yes ? ports : await askAbout(command, client, roster);
        client.on('setup.progress', ({ name, step }) => note(oneLine(`${name}: ${step}`)));
        const { rows, remarks, lostPorts } = await client.call('roster.run', { ...roster, overwrite });
        answer(
          command,
          rows.map(({ line, ...row }) => row),
          describe(rows, ({ result }) => result),
        );
        for (const remark of [...remarks, ...rows.flatMap(remarkOn)]) note(oneLine(remark));
        await noteKeyInFile(client);
        const waiting = rows.filter(({ result }) => result === 'waiting').length;
        if (waiting > 0) {
          note(
            `No board yet for ${counted(waiting, 'row')}. Plug blank boards in, and give their ports after the roster; \`mimifleet ports\` lists them.`,
          );
        }
        const isShort = rows.some(({ result }) => ['failed', 'queued', 'unconfirmed'].includes(result));
        if (isShort || lostPorts.length > 0 || waiting === rows.length) process.exitCode = EXIT_FAILED;
      },
    );
}

async function askAbout(
  command: Command,
  client: FleetClient,
  roster: { data: string; ports: string[] },
): Promise<string[]> {
  const agreed: string[] = [];
  for (const { port, name, warning } of (await client.call('roster.plan', roster)).rows) {
    if (port && warning && (await confirm(command, warning, `Make it ${name}?`))) agreed.push(port);
  }
  return agreed;
}

function describe<Row extends PlannedRow>(rows: Row[], state: (row: Row) => string): string[] {
  const cells = rows.map((row) => [
    row.name,
    row.tags.join(', ') || MISSING,
    row.profile ?? MISSING,
    row.port ?? MISSING,
    state(row),
    Object.entries(row.settings)
      .map((pair) => pair.join('='))
      .sort()
      .join(' '),
  ]);
  return table([['NAME', 'TAGS', 'PROFILE', 'PORT', 'STATE', 'OWN SETTINGS'], ...cells]);
}

function remarkOn({ name, result, problem, warning }: RosterResult): string[] {
  if (result === 'unconfirmed') return [`${name} was not set up. ${warning ?? ''} To agree, add --yes.`];
  return problem ? [`${name}: ${problem}`] : [];
}
