import type { Command } from 'commander';
import { FleetError, type ErrorData } from '../api/errors.ts';
import { EXIT_FAILED } from './exit-status.ts';
import { note } from './output.ts';
import { answer } from './session.ts';

/** Answers with a row for each board or port. One fails alone; if all do, so does the command. */
export function answerWithFailures(
  command: Command,
  rows: unknown[],
  describeRest: () => string[],
  failures: { subject: string; error: ErrorData }[],
): void {
  const reasons = failures.map(({ subject, error: { message } }) =>
    message.includes(subject) ? message : `${subject}: ${message}`,
  );
  if (failures[0] && failures.length === rows.length)
    throw new FleetError(failures[0].error.code, reasons.join('\n'));
  answer(command, rows, describeRest());
  for (const reason of reasons) note(`mimifleet: ${reason}`);
  if (failures.length > 0) process.exitCode = EXIT_FAILED;
}
