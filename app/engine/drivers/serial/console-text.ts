import { CONSOLE_MARKER } from '../../../../firmware/protocol/console-frames.ts';
import type { LogLine } from '../../../../firmware/protocol/records.ts';

export const PROMPT = 'mimi>  ';
/** A listing of a full board fits many times over. Past it, a device is just making noise. */
const MAX_LINE_LENGTH = 12 * 1024 * 1024;
// eslint-disable-next-line no-control-regex -- some builds colour their logs
const LOG = /(?:\x1b\[0;3\dm)?([EWID]) \((\d{1,10})\) ([^:\r\n]{1,32}): ([^\n]*)\n$/;

export type ConsoleLog = Omit<LogLine, 'seq'>;

/** `raw` has one character to a byte. */
export interface Piece {
  raw: string;
  log?: ConsoleLog;
  isFrame?: true;
}

/** Cuts a console's bytes into text, log lines and frames. The last two can start in the middle of a line. */
export class ConsoleSplitter {
  /** What has come since the last line end. */
  unfinished = '';

  push(bytes: Buffer): Piece[] {
    const lines = bytes.toString('latin1').split('\n');
    const rest = lines.pop() ?? '';
    const pieces = lines.flatMap((line, index) =>
      splitLine(`${index === 0 ? this.unfinished : ''}${line}\n`),
    );
    this.unfinished =
      lines.length > 0 || this.unfinished.length > MAX_LINE_LENGTH ? rest : this.unfinished + rest;
    return pieces;
  }
}

function splitLine(line: string): Piece[] {
  const match = LOG.exec(line);
  const start = match?.index ?? line.lastIndexOf(CONSOLE_MARKER);
  const isFrame = !match && start >= 0 && /;\r?\n$/.test(line.slice(-3));
  if (!match && !isFrame) return [{ raw: line }];
  const before = start > 0 ? [{ raw: line.slice(0, start) }] : [];
  if (!match) return [...before, { raw: line.slice(start), isFrame: true }];
  const [raw, level, uptime, tag = '', rest = ''] = match;
  const text = toUtf8(rest.replace(/\r$/, '').replace('\x1b[0m', ''));
  return [
    ...before,
    { raw, log: { level: level as ConsoleLog['level'], uptimeMs: Number(uptime), tag, text } },
  ];
}

export function toUtf8(raw: string): string {
  return Buffer.from(raw, 'latin1').toString();
}

/** The console sends each LF as CRLF, also within a file. */
export function bytesOf(pieces: Piece[]): Buffer {
  const raw = pieces.map((piece) => piece.raw).join('');
  return Buffer.from(raw.replaceAll('\r\n', '\n'), 'latin1');
}

/** A command's output, less the log lines that landed in it. */
export function textOf(pieces: Piece[]): string {
  return bytesOf(pieces.filter(({ log }) => !log)).toString();
}
