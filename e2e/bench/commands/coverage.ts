import type { Command } from 'commander';
import { createProgram } from '../../../app/cli/program.ts';

/** A command that has subcommands counts too, as many do something by themselves. */
function pathsUnder(parent: Command): string[] {
  return parent.commands.flatMap((command) => [
    command.name(),
    ...pathsUnder(command).map((path) => `${command.name()} ${path}`),
  ]);
}

/** Throws unless each of the program's commands is the one that some line runs, or has a reason not to be. */
export function requireEveryCommand(lines: string[], reasons: Record<string, string>): void {
  const paths = pathsUnder(createProgram());
  const run = lines.map((line) => paths.findLast((path) => `${line} `.startsWith(`${path} `)));
  const missing = paths.filter((path) => !run.includes(path) && !(path in reasons));
  const stale = Object.keys(reasons).filter((path) => !paths.includes(path) || run.includes(path));
  if (missing.length > 0) throw new Error(`Neither timed nor given a reason: ${missing.join(', ')}.`);
  if (stale.length > 0) throw new Error(`These need no reason any more: ${stale.join(', ')}.`);
}
