import type { Command } from 'commander';
import { createInterface } from 'node:readline/promises';
import { FleetError } from '../api/errors.ts';
import { EXIT_FAILED } from './exit-status.ts';
import { inert, note } from './output.ts';
import { globalsOf } from './session.ts';

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

export async function confirm(command: Command, warning: string, question: string): Promise<boolean> {
  if (globalsOf(command).yes) return true;
  if (!hasTerminal()) throw new FleetError('usage', `${warning} To go ahead without a terminal, add --yes.`);
  return /^y(es)?$/i.test((await readLine(`${warning}\n${question} [y/N] `, process.stderr)).trim());
}

/** A refusal is reported, and fails the command. */
export async function agrees(command: Command, warning: string, question = 'Go ahead?'): Promise<boolean> {
  if (await confirm(command, warning, question)) return true;
  note('Nothing was changed.');
  process.exitCode = EXIT_FAILED;
  return false;
}

export function askSecret(question: string): Promise<string> {
  process.stderr.write(inert(question));
  return readLine('').finally(() => note(''));
}

/** With no `output`, the terminal does not echo. */
async function readLine(question: string, output?: NodeJS.WriteStream): Promise<string> {
  const prompt = createInterface({ input: process.stdin, output, terminal: true });
  // Ctrl-C and Ctrl-D reject.
  const reply = await prompt.question(inert(question)).catch(() => null);
  prompt.close();
  if (reply === null) throw new FleetError('usage', 'Cancelled. Nothing was changed.');
  return reply;
}
