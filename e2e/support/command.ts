import { resolve } from 'node:path';

export const BIN = resolve(import.meta.dirname, '../../bin/mimifleet.js');
/** An installed `mimifleet`, for the tests to run in place of the checkout's. */
export const INSTALLED_COMMAND = process.env.MIMIFLEET_TEST_COMMAND;

export function commandLine(args: string[]): [string, string[]] {
  return INSTALLED_COMMAND ? [INSTALLED_COMMAND, args] : [process.execPath, [BIN, ...args]];
}
