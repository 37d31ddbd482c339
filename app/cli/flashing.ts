import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Command } from 'commander';
import { filesToFlash } from '../api/build-folder.ts';
import type { FleetClient } from '../api/client.ts';
import { FleetError } from '../api/errors.ts';
import type { FlashSource, PortFailure, PortReport } from '../api/flashing.ts';
import { parsePort } from './arguments.ts';
import { answerWithFailures } from './failures.ts';
import { buildFolderOf, findImage } from './library.ts';
import { readUpload } from './local-file.ts';
import { note } from './output.ts';
import { describeProgress, indent, oneLine } from './text.ts';

export const PORT_HELP = 'a device, such as /dev/ttyACM0 or COM3, or socket://HOST:PORT';
export const RESET_WARNING = 'This resets the board, so its outputs may drop.';

/** Further files may stand between the image and the ports, as a shell's `*.bin` puts them. */
export async function readSource(
  client: FleetClient,
  image: string,
  rest: string[],
): Promise<{ source: FlashSource; ports: string[] }> {
  const isImage = (argument: string): boolean => /\.bin(\.gz)?$/i.test(argument);
  const ports = rest.filter((argument) => !isImage(argument)).map(parsePort);
  if (ports.length === 0) throw new FleetError('usage', `Give a port: ${PORT_HELP}.`);
  const others = rest.filter(isImage);
  if (!existsSync(image) && !isImage(image)) {
    if (others[0])
      throw new FleetError('usage', `Give either ${image} from the library or files, not ${others[0]} too.`);
    return { source: { sha256: (await findImage(client, image)).sha256 }, ports };
  }

  const paths = [...(await pathsIn(buildFolderOf(image))), ...others];
  const files = await Promise.all(
    paths.map(async (path) => ({ name: basename(path), data: await readUpload(path) })),
  );
  return { source: { files }, ports };
}

async function pathsIn(path: string): Promise<string[]> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const files = await filesToFlash(readdirSync(path), (file) => readUpload(join(path, file)));
  return files.map((file) => join(path, file));
}

/** Says what each of these ports is doing, by phase and quarter. */
export function showProgress(client: FleetClient, ports: string[]): void {
  const shown = new Map(ports.map((port) => [port, '']));
  client.on('flash.progress', ({ port, ...progress }) => {
    const text = describeProgress(progress);
    if (!shown.has(port) || shown.get(port) === text) return;
    shown.set(port, text);
    note(`${port}: ${text}`);
  });
}

export function describeReport(report: PortReport, summary: string): string[] {
  return [`${report.port}  ${report.id}  ${summary}`, ...report.notes.map(oneLine).map(indent)];
}

export function answerForPorts<Report extends PortReport>(
  command: Command,
  outcomes: (Report | PortFailure)[],
  describe: (report: Report) => string[],
): void {
  const failed = outcomes.filter((outcome): outcome is PortFailure => 'error' in outcome);
  const done = outcomes.filter((outcome): outcome is Report => !('error' in outcome));
  const failures = failed.map(({ port, error }) => ({ subject: port, error }));
  answerWithFailures(command, outcomes, () => done.flatMap(describe), failures);
}
