import type { Host } from '../../../firmware/core/host.ts';
import type { LogLine } from '../../../firmware/protocol/records.ts';

const RING_LINES = 256;
const MAX_LINE_LENGTH = 2000;

export function createLog(uptimeMs: () => number, print: (text: string) => void): Host['log'] {
  const ring: LogLine[] = [];
  let seq = 0;
  return {
    write(level, tag, wholeText) {
      const text = wholeText.slice(0, MAX_LINE_LENGTH).toWellFormed();
      const line = { seq: ++seq, uptimeMs: uptimeMs(), level, tag, text };
      if (ring.push(line) > RING_LINES) ring.shift();
      // One entry stays one line, and cannot steer a terminal.
      print(`${`${level} (${line.uptimeMs}) ${tag}: ${text}`.replace(/\p{Cc}/gu, ' ')}\r\n`);
    },
    read: (afterSeq, limit) =>
      ring
        .filter((line) => line.seq > afterSeq)
        .slice(0, limit)
        .map((line) => ({ ...line })),
  };
}
