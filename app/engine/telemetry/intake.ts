import type { BoardNotifications } from '../../../firmware/protocol/methods.ts';
import type { HeapMark } from '../../api/records.ts';
import type { Cursor } from './cursor-queries.ts';
import type { HeapDelivery } from './heap-queries.ts';
import type { LogDelivery } from './log-queries.ts';
import { masked, storable } from './masking.ts';

type Message = BoardNotifications['telemetry'];

/** What one board may store, so that its flood neither holds up the others' lines nor pushes out their history. */
const LINES_PER_SECOND = 100;
const BURST_LINES = 5000;

/** Turns one board's numbered lines and samples into dated ones, each once, whatever links they come over. */
export class Intake {
  readonly #boardId: string;
  readonly #last = new Map<Cursor['stream'], Cursor>();
  #allowance = BURST_LINES;
  #allowedAt = 0;

  constructor(boardId: string) {
    this.#boardId = boardId;
  }

  restore(cursor: Cursor): void {
    this.#last.set(cursor.stream, cursor);
  }

  forget(): void {
    this.#last.clear();
  }

  /** The number of the last item had from this boot. */
  position(stream: Cursor['stream'], bootId: string): number {
    const cursor = this.#last.get(stream);
    return cursor?.bootId === bootId ? cursor.seq : 0;
  }

  takeLogs(bootId: string, { uptimeMs, logs }: Message, now: number): LogDelivery | null {
    const earned = (Math.max(0, now - this.#allowedAt) * LINES_PER_SECOND) / 1000;
    this.#allowance = Math.min(BURST_LINES, this.#allowance + earned);
    this.#allowedAt = now;
    let last = this.position('logs', bootId);
    const lines: LogDelivery['lines'] = [];
    for (const line of logs) {
      // A message's last line is always kept, as it carries the count of those dropped before it.
      if (line.seq <= last || (this.#allowance < 1 && line !== logs.at(-1))) continue;
      this.#allowance = Math.max(0, this.#allowance - 1);
      lines.push({
        at: Math.round(now - uptimeMs + line.uptimeMs),
        level: line.level,
        tag: storable(line.tag).replaceAll('\n', ' '),
        text: masked(line.text),
        lostBefore: line.seq - last - 1,
      });
      last = line.seq;
    }
    return lines.length > 0 ? { lines, cursor: this.#advance('logs', bootId, last) } : null;
  }

  takeSamples(bootId: string, { uptimeMs, samples }: Message, now: number): HeapDelivery | null {
    const position = this.position('heap', bootId);
    const bootedAt = Math.round(now - uptimeMs);
    const fresh = samples
      .filter(({ seq }) => seq > position)
      .map((sample) => ({ ...sample, at: bootedAt + Math.round(sample.uptimeMs) }));
    const last = fresh.at(-1);
    if (!last) return null;
    const marks = fresh.flatMap(({ at, mark }): HeapMark[] => (mark ? [{ at, kind: mark }] : []));
    return { samples: fresh, marks, cursor: this.#advance('heap', bootId, last.seq) };
  }

  #advance(stream: Cursor['stream'], bootId: string, seq: number): Cursor {
    const cursor = { boardId: this.#boardId, stream, bootId, seq };
    this.restore(cursor);
    return cursor;
  }
}
