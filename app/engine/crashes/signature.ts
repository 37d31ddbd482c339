import { createHash } from 'node:crypto';
import type { CrashReason, StackFrame } from '../../api/telemetry-records.ts';

const TELLING_FRAMES = 3;

/**
 * The same for crashes with one cause. Numbers in a summary vary from crash to crash, and a mapped frame counts by
 * its code, not its line, so that a fault is one group across versions. Of a native frame only the address of the
 * code counts, not that of the stack.
 */
export function crashSignature(reason: CrashReason, summary: string, frames: StackFrame[]): string {
  const cause = summary.replace(/0x[0-9a-f]+|\d+/gi, '#');
  const places = frames
    .slice(0, TELLING_FRAMES)
    .map(({ text, source }) => (source ? [source.file, source.code] : text.replace(/:0x[0-9a-f]+/gi, '')));
  return createHash('sha256')
    .update(JSON.stringify([reason, cause, places]))
    .digest('hex')
    .slice(0, 12);
}
