import { CommanderError } from 'commander';
import { type ErrorData, toErrorData } from '../api/errors.ts';
import { exitStatusOf } from './exit-status.ts';
import { printJson } from './output.ts';
import { createProgram } from './program.ts';
import { complain, disconnect, type GlobalOptions } from './session.ts';

const program = createProgram();

function report(error: ErrorData): void {
  if (program.opts<GlobalOptions>().json) printJson({ error });
  process.exitCode = exitStatusOf(error);
}

function fail(error: unknown): void {
  if (!(error instanceof CommanderError)) {
    const data = toErrorData(error);
    complain(data.message);
    report(data);
  } else if (error.exitCode !== 0) {
    // Commander has printed this one itself.
    const message =
      error.code === 'commander.help' ? 'A command is missing.' : error.message.replace(/^error: /, '');
    report({ code: 'usage', message });
  }
}

// A fault outside the command's own promise. What it left running would keep the process alive.
process.once('uncaughtException', (error) => {
  fail(error);
  process.exit();
});

// The process ends once nothing is left to do. `process.exit` would drop output that a pipe has not yet taken,
// and can deadlock with V8's compiler thread.
await program.parseAsync().catch(fail).finally(disconnect);
