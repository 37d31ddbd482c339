import type { Command } from 'commander';
import type { FleetClient } from '../api/client.ts';
import type { ErrorData } from '../api/errors.ts';
import { note, outputClosed, printAll, printJson } from './output.ts';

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
  if (!how.evenIfRefusing) warnOfStorage(client);
  return client;
}

/** A command that only reads would otherwise show old data without a word. */
function warnOfStorage(joined: FleetClient): void {
  const warn = (fault: ErrorData | null): void => {
    if (fault) complain(fault.message);
  };
  joined.on('storage.changed', warn);
  joined.call('storage.fault', {}).then(warn, () => undefined);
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
