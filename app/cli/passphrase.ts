import { Option } from 'commander';
import { FleetError } from '../api/errors.ts';
import { parsePath } from './arguments.ts';
import { readFilledText } from './local-file.ts';
import { askSecret, hasTerminal } from './prompts.ts';

const VARIABLE = 'MIMIFLEET_PASSPHRASE';

/** There is no option for the passphrase itself: other users can read a command's arguments. */
export function passphraseOption(): Option {
  return new Option(
    '--passphrase-file <file>',
    `read the passphrase from a file; otherwise it comes from ${VARIABLE} or a prompt`,
  ).argParser(parsePath);
}

export async function readPassphrase(file: string | undefined, use: 'new' | 'known'): Promise<string> {
  const fromEnvironment = process.env[VARIABLE];
  // An engine that this command starts would keep it for as long as it runs.
  Reflect.deleteProperty(process.env, VARIABLE);
  if (file !== undefined) return readFilledText(file);
  if (fromEnvironment) return fromEnvironment;
  if (!hasTerminal())
    throw new FleetError('usage', `Without a terminal, give --passphrase-file or set ${VARIABLE}.`);
  const typed = await askSecret('Passphrase: ');
  if (use === 'new' && (await askSecret('The same again: ')) !== typed)
    throw new FleetError('invalid', 'The two passphrases differ.');
  return typed;
}
