import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { createProgram } from '../../../app/cli/program.ts';
import { SETTING_KEYS } from '../../../firmware/protocol/settings.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { page, PAGES } from './pages.ts';

const program = createProgram();
const below = (command: Command): Command[] => command.commands.flatMap((inner) => [inner, ...below(inner)]);
const pathOf = (command: Command): string =>
  `${command.parent ? `${pathOf(command.parent)} ` : ''}${command.name()}`;
const optionsOf = ({ options }: Command) =>
  options.flatMap(({ long, hidden }) => (hidden ? [] : (long ?? [])));
const optionsIn = (text: string) => text.match(/(?<![\w-])--[a-z][\w-]*/g) ?? [];

/** The commands that the words lead to, as in `rollout show|pause ID`. Null stands for one that does not exist. */
function commandsIn([word = '', ...rest]: string[], parent = program): (Command | null)[] {
  if (parent.commands.length === 0 || !/^\[?[a-z][a-z|-]*]?$/.test(word)) return [parent];
  return word
    .replace(/[[\]]/g, '')
    .split('|')
    .flatMap((name) => {
      const command = parent.commands.find((one) => [one.name(), ...one.aliases()].includes(name));
      return command ? commandsIn(rest, command) : null;
    });
}

/** Inline code is a command line if it says `mimifleet`, begins with a command, or has a command's arguments. */
function mentionIn(text: string) {
  const [line = ''] = text.split(/ \| (?!-)/);
  const explicit = /(?:^| )mimifleet (?:--data \S+ )?(.*)/.exec(line)?.[1];
  const words = (explicit ?? line).split(' ');
  const isCommand = program.commands.some((command) => command.name() === words[0]);
  if (!explicit && !isCommand && !/^[a-z][a-z ]* \[?BOARDS?\b/.test(line)) return [];
  return { text, commands: commandsIn(words), options: optionsIn(explicit ?? line) };
}

test('every command and option that the manual names exists', () => {
  const wrong = PAGES.flatMap(({ path, spans, examples }) =>
    [...spans, ...examples].flatMap(mentionIn).flatMap(({ text, commands, options }) => {
      const takes = (command: Command | null) =>
        command &&
        options.every((option) => ['--help', ...optionsOf(program), ...optionsOf(command)].includes(option));
      return commands.every(takes) ? [] : `${path}: ${text}`;
    }),
  );
  expect(wrong).toEqual([]);
});

test('an option that stands alone is one of the program, or of a command on its page', () => {
  // `--inspect` is Electron's.
  const known = ['--help', '--inspect', ...[program, ...below(program)].flatMap(optionsOf)];
  const wrong = PAGES.flatMap(({ path, spans, blocks }) => {
    const ofOtherPrograms = blocks.flatMap(({ text }) => optionsIn(text));
    return spans
      .filter((span) => span.startsWith('--'))
      .flatMap(optionsIn)
      .flatMap((option) => ([...known, ...ofOtherPrograms].includes(option) ? [] : `${path}: ${option}`));
  });
  expect(wrong).toEqual([]);
});

test('cli.md names every command, with each of its options', () => {
  const { spans } = page('docs/cli.md');
  const mentions = spans.flatMap(mentionIn);
  const lacking = below(program).flatMap((command) => {
    const own = mentions.filter(({ commands }) =>
      commands.some((one) => one === command || one?.parent === command),
    );
    if (own.length === 0) return pathOf(command);
    return optionsOf(command).flatMap((option) =>
      own.some(({ options }) => options.includes(option)) ? [] : `${pathOf(command)} ${option}`,
    );
  });
  expect(lacking).toEqual([]);
  expect(spans.flatMap(optionsIn)).toEqual(expect.arrayContaining(optionsOf(program)));
});

test('every npm script that the manual names exists', () => {
  const texts = PAGES.flatMap(({ spans, blocks }) => [...spans, ...blocks.map(({ text }) => text)]);
  const named = texts.flatMap((text) => text.match(/(?<=npm run )[a-z][\w:-]*/g) ?? []);
  expect(Object.keys(manifest.scripts)).toEqual(expect.arrayContaining([...new Set(named)]));
});

test('settings.md has every setting, and no page names another', () => {
  expect(page('docs/settings.md').spans).toEqual(expect.arrayContaining([...SETTING_KEYS]));
  // The protocol's methods are written in the same way.
  const named = PAGES.filter(({ path }) => path !== 'docs/protocol.md').flatMap(({ spans }) =>
    spans.flatMap(
      (span) =>
        span.match(/(?<![\w.])(llm|wifi|telegram|feishu|search|proxy|gateway|gpio)\.\w+(?==|$)/g) ?? [],
    ),
  );
  expect(named.filter((key) => !SETTING_KEYS.includes(key) && !key.endsWith('.txt'))).toEqual([]);
});
