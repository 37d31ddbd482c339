import type { Command } from 'commander';
import type { Profile } from '../../api/setup-records.ts';
import { awaitBoards, BOARDS_HELP, selectBoards } from '../boards.ts';
import { DRY_RUN_HELP } from '../changes.ts';
import { EXIT_FAILED } from '../exit-status.ts';
import { readFilledText } from '../local-file.ts';
import { agrees } from '../prompts.ts';
import { answer, connect } from '../session.ts';
import { ASSIGNMENTS_HELP, describeChanges, readAssignments } from '../settings.ts';
import { counted, indent, MISSING, table } from '../text.ts';

const NAME_HELP = "the profile's name";

interface SaveOptions {
  unset?: string[];
  personality?: string | false;
  skills?: string;
}

export function addProfile(program: Command): void {
  const command = program
    .command('profile')
    .usage('[options] [save|apply|drift|detach|rm]')
    .description('List or change the settings, personality and skills that boards share')
    .action(async () => {
      const profiles = await (await connect(command)).call('profiles.list', {});
      const empty = ['There is no profile. Make one with `mimifleet profile save NAME KEY=VALUE`.'];
      answer(command, profiles, profiles.length > 0 ? profiles.flatMap(describe) : empty);
    });

  command
    .command('save')
    .description('Make or change a profile. No board changes until it is applied.')
    .argument('<name>', NAME_HELP)
    .argument('[key=value...]', ASSIGNMENTS_HELP)
    .option('--unset <keys...>', 'take these settings out of the profile')
    .option('--personality <file>', 'the text of SOUL.md')
    .option('--no-personality', 'leave each board its own')
    .option('--skills <names>', 'skills of the library, joined by commas')
    .action(async (name: string, assignments: string[], { unset = [], personality, skills }: SaveOptions) => {
      const settings = [...unset.map((key) => [key, null] as const), ...(await readAssignments(assignments))];
      const profile = await (
        await connect(command)
      ).call('profiles.save', {
        name,
        settings: Object.fromEntries(settings),
        personality: personality === false ? null : personality && (await readFilledText(personality)),
        skills: skills?.split(',').filter((skill) => skill.trim()),
      });
      answer(command, profile, describe(profile));
    });

  command
    .command('apply')
    .description('Bring boards to a profile, after showing what changes')
    .argument('<name>', NAME_HELP)
    .argument('[boards]', `${BOARDS_HELP}; without it, those that have the profile`)
    .option('--dry-run', DRY_RUN_HELP)
    .action(async (name: string, selector: string | undefined, { dryRun }: { dryRun?: true }) => {
      const client = await connect(command);
      const own = selector
        ? []
        : (await client.call('profiles.drift', { name })).map(({ boardId }) => boardId);
      if (!selector && own.length === 0) return answer(command, [], [`No board of ${name} differs from it.`]);
      const boards = await selectBoards(client, selector ?? own.join(), 'tried');
      const params = { name, boardIds: boards.map(({ id }) => id) };
      const preview = await client.call('profiles.apply', { ...params, dryRun: true });
      if (dryRun) return answer(command, preview, describeChanges(boards, preview));
      const isNew = preview.some(({ state }) => state === 'planned');
      if (isNew && !(await agrees(command, `${describeChanges(boards, preview).join('\n')}\n`))) return;
      const changes = await client.call('profiles.apply', params);
      answer(command, changes, describeChanges(boards, changes));
      if (changes.some(({ state }) => state === 'failed' || state === 'queued'))
        process.exitCode = EXIT_FAILED;
    });

  command
    .command('drift')
    .description("Show how a profile's boards differ from it")
    .argument('<name>', NAME_HELP)
    .action(async (name: string) => {
      const client = await connect(command);
      const boards = await awaitBoards(client);
      const drifted = await client.call('profiles.drift', { name });
      answer(
        command,
        drifted,
        drifted.length > 0 ? describeChanges(boards, drifted) : [`No board of ${name} differs from it.`],
      );
    });

  command
    .command('detach')
    .description('Take boards out of their profile. They keep what they have.')
    .argument('<boards>', BOARDS_HELP)
    .action(async (selector: string) => {
      const client = await connect(command);
      const boards = await selectBoards(client, selector, 'known');
      await client.call('profiles.detach', { boardIds: boards.map(({ id }) => id) });
      answer(
        command,
        boards.map(({ id, name }) => ({ id, name })),
        [`Detached ${counted(boards.length, 'board')}.`],
      );
    });

  command
    .command('rm')
    .description('Remove a profile. Its boards keep what they have.')
    .argument('<name>', NAME_HELP)
    .action(async (name: string) => {
      await (await connect(command)).call('profiles.remove', { name });
      answer(command, { name }, [`Removed ${name}.`]);
    });
}

function describe({ name, settings, personality, skills, boardIds }: Profile): string[] {
  const rows = [
    ...Object.entries(settings).map(([key, value]) => [key, value || MISSING]),
    ...(personality === null ? [] : [['personality', counted(personality.length, 'character')]]),
    ...(skills.length > 0 ? [['skills', skills.join(', ')]] : []),
  ];
  return [`${name} (${counted(boardIds.length, 'board')})`, ...table(rows).map(indent)];
}
