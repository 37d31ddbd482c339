import { EXIT_FAILED } from './exit-status.ts';

/** Control characters other than newline and tab, and those that reorder the text around them. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Resolves when standard output takes no more, as after `| head`. A command that changes boards carries on. */
export const outputClosed = new Promise<void>((resolve) => {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') {
      note(`mimifleet: The output could not be written (${error.message}).`);
      process.exitCode = EXIT_FAILED;
    }
    resolve();
  });
});
process.stderr.on('error', () => undefined);

/** Spells out what a terminal would obey. The spelling is JSON's, so that JSON keeps its meaning. */
export function inert(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function print(...lines: string[]): void {
  printAll(lines);
}

export function printAll(lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${inert(lines.join('\n'))}\n`);
}

export function printJson(document: unknown): void {
  print(JSON.stringify(document));
}

/** Exact in a pipe or a file; a terminal gets inert text. */
export function printBytes(bytes: Buffer): void {
  process.stdout.write(process.stdout.isTTY ? inert(bytes.toString()) : bytes);
}

/** Progress and remarks, which stay out of a pipe. */
export function note(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}
