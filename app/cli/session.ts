import type { Command } from 'commander';
import type { FleetClient } from '../api/client.ts';
import type { ErrorData } from '../api/errors.ts';
import type { Loss } from '../api/storage.ts';
import { note, outputClosed, printAll, printJson } from './output.ts';
import { formatTime } from './text.ts';

export interface GlobalOptions {
  data?: string;
  interface?: string;
  json?: true;
  yes?: true;
}

export function globalsOf(command: Command): GlobalOptions {
  return command.optsWithGlobals<GlobalOptions>();
}

export function engineOptions(command: Command): { dataFolder?: string; interfaceAddress?: string } {
  const options = globalsOf(command);
  return { dataFolder: options.data, interfaceAddress: options.interface };
}

let client: FleetClient | undefined;

/** Joins or starts the engine, for as long as the command runs. */
export async function connect(
  command: Command,
  how: { evenIfRefusing?: boolean } = {},
): Promise<FleetClient> {
  const { connectToEngine } = await import('../engine/process/connect.ts');
  client = await connectToEngine({ ...engineOptions(command), ...how });
  if (!how.evenIfRefusing) await warnOfStorage(client);
  return client;
}

/** A command that only reads would otherwise show old data without a word. */
async function warnOfStorage(joined: FleetClient): Promise<void> {
  const warn = (fault: ErrorData | null): void => {
    if (fault) complain(fault.message);
  };
  joined.on('storage.changed', warn);
  joined.call('storage.fault', {}).then(warn, () => undefined);
  // A notice that cannot be had is no reason for the command to fail.
  const loss = await joined.call('storage.loss', { audience: 'cli' }).catch(() => null);
  if (!loss) return;
  complain(describeLoss(loss));
  // On a full disk that is not stored, and the next engine tells it again.
  await joined.call('storage.lossTold', { audience: 'cli' }).catch(() => undefined);
}

function describeLoss({ span }: Loss): string {
  const when = span ? `, made from ${formatTime(span.from)} to ${formatTime(span.to)}` : '';
  return (
    `The database has lost its latest changes${when}. That happens when fleet.db-wal is deleted, cut short or ` +
    'left out of a copy. What boards still hold is fetched again. Edits, settings and rollouts that were waiting ' +
    'are held for you to confirm: see "mimifleet files edits", "mimifleet queued" and "mimifleet rollout".'
  );
}

const complaints = new Set<string>();

/** Once each, as a warning may turn out to be why the command fails. */
export function complain(message: string): void {
  if (!complaints.has(message)) note(`mimifleet: ${message}`);
  complaints.add(message);
}

export function disconnect(): void {
  client?.close();
}

/** Prints a command's result: the document under `--json`, and otherwise the lines. */
export function answer(command: Command, document: unknown, lines: string[]): void {
  if (globalsOf(command).json) printJson(document);
  else printAll(lines);
}

/** Resolves on Ctrl-C, a request to end, or the reader of the output leaving. The same signal again ends the process. */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
    void outputClosed.then(resolve);
  });
}
