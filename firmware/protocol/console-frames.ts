import { MAX_MESSAGE_BYTES } from './constants.ts';
import type { Frame, Utf8 } from './frames.ts';

/**
 * Management frames share the console with commands and log lines, one frame to a line:
 *
 *   @mimi:<T for a text frame, B for a binary one><the frame in base64>:<the length of that base64>;
 *
 * The length shows a line that lost bytes on the way. A reader ignores whatever precedes the marker,
 * such as a prompt. The board echoes no such line, and prints no prompt for it.
 */
export const CONSOLE_MARKER = '@mimi:';
export const MAX_CONSOLE_FRAME_LENGTH = (MAX_MESSAGE_BYTES / 3) * 4 + 32;
/** A console has no hang-up, so notifications stop when no frame has come for this long. */
export const CONSOLE_SESSION_MS = 60_000;

export interface ConsoleCodec extends Utf8 {
  toBase64(bytes: Uint8Array): string;
  fromBase64(text: string): Uint8Array;
}

/** The line with its end. */
export function encodeConsoleFrame(frame: Frame, codec: ConsoleCodec): string {
  const isText = typeof frame === 'string';
  const base64 = codec.toBase64(isText ? codec.encode(frame) : frame);
  return `${CONSOLE_MARKER}${isText ? 'T' : 'B'}${base64}:${base64.length};\n`;
}

/** Null for a line that holds no whole frame: a log line, a command's output, or a damaged frame. */
export function decodeConsoleFrame(line: string, codec: ConsoleCodec): Frame | null {
  const marker = line.lastIndexOf(CONSOLE_MARKER);
  // Logs can quote what strangers sent, and a quotation is not a frame.
  if (marker < 0 || /[EWID] \(\d+\) /.test(line.slice(0, marker))) return null;
  const start = marker + CONSOLE_MARKER.length + 1;
  const end = line.indexOf(':', start);
  const kind = line[start - 1];
  const base64 = line.slice(start, end);
  if (end < 0 || !line.startsWith(`:${base64.length};`, end)) return null;
  if ((kind !== 'T' && kind !== 'B') || base64.length % 4 !== 0) return null;
  if (/[^A-Za-z\d+/]/.test(base64.slice(0, -4)) || !/^([A-Za-z\d+/]{2,4}={0,2})?$/.test(base64.slice(-4)))
    return null;
  const bytes = codec.fromBase64(base64);
  return kind === 'T' ? codec.decode(bytes) : bytes;
}
