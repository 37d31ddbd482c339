import { CommanderError } from 'commander';
import { type ErrorData, toErrorData } from '../api/errors.ts';
import { exitStatusOf } from './exit-status.ts';
import { flush, note, printJson } from './output.ts';
import { createProgram } from './program.ts';
import type { GlobalOptions } from './session.ts';

const program = createProgram();

function report(error: ErrorData): void {
  if (program.opts<GlobalOptions>().json) printJson({ error });
  process.exitCode = exitStatusOf(error);
}

function fail(error: unknown): void {
  if (!(error instanceof CommanderError)) {
    const data = toErrorData(error);
    note(`mimifleet: ${data.message}`);
    report(data);
  } else if (error.exitCode !== 0) {
    // Commander has printed this one itself.
    const message =
      error.code === 'commander.help' ? 'A command is missing.' : error.message.replace(/^error: /, '');
    report({ code: 'usage', message });
  }
}

async function exit(): Promise<void> {
  await flush();
  process.exit();
}

process.once('uncaughtException', (error) => {
  fail(error);
  void exit();
});

await program.parseAsync().catch(fail);
await exit();
