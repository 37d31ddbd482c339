import type { CrashReport } from '../../../firmware/protocol/records.ts';
import type { LogEntry } from '../../api/telemetry-records.ts';
import { masked, storable } from '../telemetry/masking.ts';

export const LAST_LINES = 30;
/** A board keeps only the start of a long line, and a secret that it cuts is masked otherwise. */
const COMPARED_LENGTH = 48;

type Line = Pick<LogEntry, 'level' | 'tag' | 'text'>;
const keyOf = ({ level, tag, text }: Line): string => `${level} ${tag} ${text.slice(0, COMPARED_LENGTH)}`;

/** The lines that had arrived, followed by those of the board's own report that it had no time to send. */
export function lastLinesOf(
  arrived: LogEntry[],
  { lines = [] }: CrashReport,
  crash: { boardId: string; at: number },
): LogEntry[] {
  const kept = lines
    .slice(-LAST_LINES)
    .map((line) => ({ ...line, tag: storable(line.tag), text: masked(line.text) }));
  const endsAsArrived = (count: number): boolean =>
    arrived.slice(-count).map(keyOf).join('\n') === kept.slice(0, count).map(keyOf).join('\n');
  const shared = kept.findLastIndex((_, index) => endsAsArrived(index + 1)) + 1;
  // Without a line that has arrived to go by, the last one is taken to be just before the new boot.
  const bootedAt =
    shared > 0
      ? (arrived.at(-1)?.at ?? 0) - (kept[shared - 1]?.uptimeMs ?? 0)
      : crash.at - (kept.at(-1)?.uptimeMs ?? 0);
  const unsent = kept.slice(shared).map(({ level, tag, text, uptimeMs }, index) => ({
    // They are in no log.
    id: -1 - index,
    boardId: crash.boardId,
    at: Math.round(bootedAt + uptimeMs),
    level,
    tag,
    text,
    lostBefore: 0,
  }));
  return [...arrived, ...unsent].slice(-LAST_LINES);
}
