import type { StockDevice } from './device.ts';

const MAX_WORDS = 31;

export interface StockCommand {
  /** Such as `<host> <port> [type]`. */
  hint: string;
  /** 0.1.0 lacks it. */
  later?: true;
  /** False is a failure. */
  run(words: string[]): boolean;
}

function splitWords(line: string): string[] {
  const words: string[] = [];
  let word: string | null = null;
  let quoted = false;
  for (let at = 0; at < line.length; at++) {
    const character = line.charAt(at);
    if (character === '\\') {
      const next = line.charAt(++at);
      word = (word ?? '') + ('\\" '.includes(next) ? next : '');
    } else if (character === '"' && word === null) {
      [word, quoted] = ['', true];
    } else if (character === (quoted ? '"' : ' ')) {
      if (word !== null) words.push(word);
      [word, quoted] = [null, false];
    } else {
      word = (word ?? '') + character;
    }
  }
  return [...words, ...(word === null ? [] : [word])].slice(0, MAX_WORDS);
}

/** Gives the function that runs a line. */
export function createShell(device: StockDevice, all: Record<string, StockCommand>): (line: string) => void {
  const commands = new Map(Object.entries(all).filter(([, { later }]) => device.build.later || !later));
  commands.set('help', {
    hint: '',
    run: () => {
      for (const [name, { hint }] of commands) device.print(`${name}  ${hint}\n  Runs ${name}\n\n`);
      return true;
    },
  });
  return (line) => {
    const [name, ...words] = splitWords(line);
    if (name === undefined) return;
    const command = commands.get(name);
    if (!command) return device.print('Unrecognized command\n');
    const parsed = name === 'tool_exec' ? words : parseArguments(command.hint, words);
    if (typeof parsed === 'string') device.print(`${name}: ${parsed}\n`);
    if (typeof parsed === 'string' || !command.run(parsed)) {
      device.print('Command returned non-zero error code: 0x1 (ERROR)\n');
    }
  };
}

/** The values, or what is wrong with them. A command that takes none does not look. */
function parseArguments(hint: string, words: string[]): string[] | string {
  if (!hint) return [];
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const option = words.slice(0, end).find((word) => /^-./.test(word));
  if (option) return `invalid option "${option.slice(0, 2)}"`;
  const values = words.filter((_word, index) => index !== end);
  const names = hint.split(' ');
  if (values.length > names.length) return `unexpected argument "${values[names.length] ?? ''}"`;
  const missing = names[values.length];
  return missing?.startsWith('<') ? `missing option ${missing}` : values;
}
