import { CONSOLE_MARKER } from '../../protocol/console-frames.ts';
import { BoardError } from '../../protocol/errors.ts';
import { Cancellation } from '../board/cancellation.ts';
import { messageOf } from '../board/text.ts';
import type { Command, CommandContext, Commands } from './command.ts';
import { MAX_LINE_LENGTH } from './line-editor.ts';
import { parseArguments, splitWords } from './words.ts';

const PROMPT = 'mimi>  ';
const FAILED = 'Command returned non-zero error code: 0x1 (ERROR)';
const MAX_WAITING_LINES = 32;
/** A secret starts well within this, and a long line is not split again at each of its characters. */
const SECRET_SEARCH_LENGTH = 256;

type Surroundings = Omit<CommandContext, 'print' | 'cancellation'>;

/** Runs typed lines one at a time, with a prompt after each. */
export class Shell {
  readonly #commands: Map<string, Command>;
  readonly #surroundings: Surroundings;
  readonly #write: (text: string) => void;
  readonly #waiting: (string | null)[] = [];
  #running: Cancellation | null = null;

  constructor(commands: Commands, surroundings: Surroundings, write: (text: string) => void) {
    const help = { help: 'List the commands.', run: () => this.#help() };
    this.#commands = new Map(Object.entries({ help, ...commands }));
    this.#surroundings = surroundings;
    this.#write = write;
    write(PROMPT);
  }

  enter(line: string | null): void {
    if (this.#waiting.length >= MAX_WAITING_LINES) return this.#print('Busy: that line was not run.');
    this.#waiting.push(line);
    this.#runWaiting();
  }

  interrupt(): void {
    this.#waiting.length = 0;
    if (this.#running) this.#running.cancel();
    else this.#write(`\r\n${PROMPT}`);
  }

  isSecret(line: string): boolean {
    const [name, rest] = splitName(line.slice(0, SECRET_SEARCH_LENGTH));
    const secretFrom = this.#commands.get(name)?.secretFrom;
    if (secretFrom === undefined) return false;
    return line.length > SECRET_SEARCH_LENGTH || splitWords(rest).words.length > secretFrom;
  }

  #runWaiting(): void {
    while (!this.#running && this.#waiting.length > 0) {
      const cancellation = new Cancellation();
      try {
        const output = this.#run(this.#waiting.shift() ?? null, cancellation);
        if (typeof output === 'string') this.#end(output);
        else this.#await(output, cancellation);
      } catch (error) {
        this.#end(this.#failure(error));
      }
    }
  }

  #await(output: Promise<string>, cancellation: Cancellation): void {
    this.#running = cancellation;
    const ended = output
      .catch((error: unknown) => this.#failure(error))
      .then((text) => {
        this.#running = null;
        this.#end(text);
        this.#runWaiting();
      });
    this.#surroundings.board.log.background('console', ended);
  }

  #run(line: string | null, cancellation: Cancellation): string | Promise<string> {
    if (line === null)
      throw new BoardError('invalid', `The line is over ${MAX_LINE_LENGTH} characters, and was not run.`);
    if (line.includes('\ufffd'))
      throw new BoardError('invalid', 'The line is not UTF-8. Set your terminal to UTF-8.');
    const [name, rest] = splitName(line);
    if (!name) return '';
    const command = this.#commands.get(name);
    if (!command) return 'Unrecognized command';
    const context = { ...this.#surroundings, cancellation, print: (text: string) => this.#print(text) };
    return command.run(context, ...parseArguments(name, command, rest));
  }

  #failure(error: unknown): string {
    if (!(error instanceof BoardError)) this.#surroundings.board.log.fault('console', error);
    return `${messageOf(error)}\n${FAILED}`;
  }

  #end(output: string): void {
    if (output) this.#print(output);
    this.#write(PROMPT);
  }

  /** Files and models may hold anything, but must neither steer the terminal nor pass for a frame. */
  #print(text: string): void {
    const shown = `${text}\n`
      .replace(/\r?\n|[^\P{Cc}\t]/gu, (control) => (control.endsWith('\n') ? '\r\n' : '\ufffd'))
      .replaceAll(CONSOLE_MARKER, CONSOLE_MARKER.replace(':', '\u200b:'));
    this.#write(shown);
  }

  #help(): string {
    const entries = [...this.#commands].map(
      ([name, { args = '', help }]) => `${`${name} ${args}`.trim()}\n  ${help}\n`,
    );
    return entries.join('\n');
  }
}

function splitName(line: string): [name: string, rest: string] {
  const [, name = '', rest = ''] = /^ *([^ ]*)(.*)$/s.exec(line) ?? [];
  return [name, rest];
}
