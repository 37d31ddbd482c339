import { basename } from 'node:path';
import type { Command } from 'commander';
import type { Skill } from '../../api/memory-records.ts';
import { BOARDS_HELP, selectBoards } from '../boards.ts';
import { DRY_RUN_HELP, runPlan } from '../changes.ts';
import { readFilledText } from '../local-file.ts';
import { printBytes, printJson } from '../output.ts';
import { answer, connect, globalsOf } from '../session.ts';
import { counted, table } from '../text.ts';

const NAME_HELP = 'the name of a skill, such as watering';

export function addSkills(program: Command): void {
  const command = program
    .command('skills')
    .usage('[options] ls|cat|add|rm|send')
    .description('Keep a library of skills, and send them to boards');

  command
    .command('ls', { isDefault: true })
    .description(
      'List the skills of the library and of all boards. `files compare` names the boards that differ',
    )
    .action(async () => {
      const skills = await (await connect(command)).call('skills.list', {});
      const rows = skills.map((skill) => [skill.path, skill.sha256 ? 'yes' : 'no', describeSpread(skill)]);
      answer(command, skills, table([['SKILL', 'IN LIBRARY', 'BOARDS'], ...rows]));
    });

  command
    .command('cat')
    .description("Print the library's version")
    .argument('<name>', NAME_HELP)
    .action(async (name: string) => {
      const skill = await (await connect(command)).call('skills.read', { name });
      if (globalsOf(command).json) printJson(skill);
      else printBytes(Buffer.from(skill.data, 'base64'));
    });

  command
    .command('add')
    .description('Add a skill to the library, or replace it')
    .argument('<file>', 'a Markdown file')
    .argument('[name]', `${NAME_HELP}; the file's by default`)
    .action(async (file: string, name?: string) => {
      const data = Buffer.from(await readFilledText(file)).toString('base64');
      const saved = await (
        await connect(command)
      ).call('skills.save', { name: name ?? basename(file), data });
      answer(command, saved, [`${saved.path} is in the library.`]);
    });

  command
    .command('rm')
    .description('Remove a skill from the library. Boards keep theirs')
    .argument('<name>', NAME_HELP)
    .action(async (name: string) => {
      await (await connect(command)).call('skills.remove', { name });
      answer(command, { name }, [`Removed ${name} from the library.`]);
    });

  const send = command
    .command('send')
    .description("Write the library's version to boards")
    .argument('<name>', NAME_HELP)
    .argument('<boards>', BOARDS_HELP)
    .option('--dry-run', DRY_RUN_HELP)
    .action(async (name: string, selector: string) => {
      const client = await connect(command);
      const skill = await client.call('skills.read', { name });
      const boards = await selectBoards(client, selector, 'tried');
      const boardIds = boards.map(({ id }) => id);
      await runPlan(send, boards, (dryRun) => client.call('files.send', { ...skill, boardIds, dryRun }));
    });
}

function describeSpread({ sha256, copies }: Skill): string {
  const held = copies.flatMap((copy) => copy.sha256 ?? []);
  const spread = `${held.length} of ${copies.length}`;
  if (!sha256) return `${spread}, ${counted(new Set(held).size, 'version')}`;
  return `${spread}, ${held.filter((each) => each !== sha256).length} different`;
}
