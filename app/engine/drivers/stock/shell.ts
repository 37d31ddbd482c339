import { FleetError } from '../../../api/errors.ts';
import { bytesOf, type Piece, textOf } from '../serial/console-text.ts';
import type { BoardConsole } from '../serial/console.ts';
import { lineProblem, toolLine } from './quoting.ts';

const MAX_READS = 5;
/** Several times the longest answer that is searched. A pattern can take quadratic time over a longer one. */
const MAX_ANSWER_LENGTH = 8192;
const FAILED = /\nCommand returned non-zero error code.*\n?$/;

/** Stock's commands, over a console. */
export class StockShell {
  readonly console: BoardConsole;
  readonly commands: Set<string>;

  constructor(console: BoardConsole, commands: Set<string>) {
    this.console = console;
    this.commands = commands;
  }

  async run(line: string): Promise<string> {
    return textOf(await this.console.run(checked(line)));
  }

  /** Rejects, in the board's words, unless the output is as `expected`. */
  async expect(line: string, expected: RegExp): Promise<RegExpExecArray> {
    const output = (await this.run(line)).slice(0, MAX_ANSWER_LENGTH);
    const match = expected.exec(output);
    if (match) return match;
    const words = output
      .replace(FAILED, '')
      .replace(/^tool_exec status.*\n(Error: )?/, '')
      .trim();
    throw new FleetError('invalid', `The board refused: ${words.slice(0, 200) || 'it gave no reason'}`);
  }

  tool(name: string, input: object, expected: RegExp): Promise<RegExpExecArray> {
    return this.expect(toolLine(name, input), expected);
  }

  /**
   * A command's exact output, as one character to a byte. Logs land within it and bytes can be dropped, so
   * it is read until two readings agree. What looks like a log line is content if both have it: a real one
   * has another time.
   */
  async readExactly(line: string, lastKnown?: string): Promise<string> {
    let previous: Piece[] = [];
    for (let reads = 0; reads < MAX_READS; reads++) {
      const pieces = await this.console.run(checked(line), { showsContent: true });
      const output = shared(pieces, previous);
      if (reads > 0 ? output === shared(previous, pieces) : isAsKnown(pieces, lastKnown)) return output;
      previous = pieces;
    }
    throw new FleetError('conflict', `The board gave ${MAX_READS} different answers to one request.`);
  }
}

function checked(line: string): string {
  const problem = lineProblem(line);
  if (problem) throw new FleetError('invalid', `Nothing was sent: stock's console ${problem}.`);
  return line;
}

function shared(pieces: Piece[], others: Piece[]): string {
  const otherLogs = new Set(others.filter(({ log }) => log).map(({ raw }) => raw));
  // What is logged before the output begins is never content.
  const start = pieces.findIndex(({ log }) => !log);
  const kept = pieces.filter(({ log, raw }, index) => !log || (index > start && otherLogs.has(raw)));
  return bytesOf(kept).toString('latin1');
}

function isAsKnown(pieces: Piece[], lastKnown: string | undefined): boolean {
  const start = pieces.findIndex(({ log }) => !log);
  return pieces.slice(start).every(({ log }) => !log) && shared(pieces, []) === lastKnown;
}
